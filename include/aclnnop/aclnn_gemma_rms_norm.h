#pragma once
#include "aclnn/aclnn_base.h"

/* yOut = x * rstdOut * (1 + gamma); rstdOut = 1 / sqrt(mean(x^2) + epsilon). */
ACLNN_API aclnnStatus aclnnGemmaRmsNormGetWorkspaceSize(
    const aclTensor* x, const aclTensor* gamma, double epsilon, const aclTensor* yOut,
    const aclTensor* rstdOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGemmaRmsNorm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
