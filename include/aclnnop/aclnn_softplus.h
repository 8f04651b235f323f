#pragma once
#include "aclnn/aclnn_base.h"

/* out = beta * self > threshold ? self : log(1 + exp(beta * self)) / beta. */
ACLNN_API aclnnStatus aclnnSoftplusGetWorkspaceSize(
    const aclTensor* self, const aclScalar* beta, const aclScalar* threshold, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSoftplus(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
