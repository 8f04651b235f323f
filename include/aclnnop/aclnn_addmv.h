#pragma once
#include "aclnn/aclnn_base.h"

/* out = beta * self + alpha * mat @ vec. Here alpha comes before beta. */
ACLNN_API aclnnStatus aclnnAddmvGetWorkspaceSize(
    const aclTensor* self, const aclTensor* mat, const aclTensor* vec, const aclScalar* alpha,
    const aclScalar* beta, aclTensor* out, int8_t cubeMathType, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAddmv(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
