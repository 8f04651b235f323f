#pragma once
#include "aclnn/aclnn_base.h"

/* out = the lower triangle L with self = L @ L^T, or its transpose if upper. */
ACLNN_API aclnnStatus aclnnLinalgCholeskyGetWorkspaceSize(
    const aclTensor* self, bool upper, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLinalgCholesky(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
