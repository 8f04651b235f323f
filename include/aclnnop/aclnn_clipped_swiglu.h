#pragma once
#include "aclnn/aclnn_base.h"

/* out = a * sigmoid(alpha * a) * (b + bias), for x's halves a and b, clipped at limit. */
ACLNN_API aclnnStatus aclnnClippedSwigluGetWorkspaceSize(
    const aclTensor* x, const aclTensor* groupIndexOptional, int64_t dim, double alpha,
    double limit, double bias, bool interleaved, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnClippedSwiglu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
