#pragma once
#include "aclnn/aclnn_base.h"

/* yOut = layer_norm(alpha * x + gx) * gamma + beta. */
ACLNN_API aclnnStatus aclnnDeepNormGetWorkspaceSize(
    const aclTensor* x, const aclTensor* gx, const aclTensor* beta, const aclTensor* gamma,
    double alpha, double epsilon, const aclTensor* meanOut, const aclTensor* rstdOut,
    const aclTensor* yOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDeepNorm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
