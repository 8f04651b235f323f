#pragma once
#include "aclnn/aclnn_base.h"

/* rstdOut = 1 / sqrt(mean(x * x) + epsilon) over gamma's axes; yOut = x * rstdOut * gamma. */
ACLNN_API aclnnStatus aclnnRmsNormGetWorkspaceSize(
    const aclTensor* x, const aclTensor* gamma, double epsilon, const aclTensor* yOut,
    const aclTensor* rstdOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRmsNorm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
