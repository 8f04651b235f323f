#pragma once
#include "aclnn/aclnn_base.h"

/* out = self @ vec, for self (M, K) and vec (K). */
ACLNN_API aclnnStatus aclnnMvGetWorkspaceSize(
    const aclTensor* self, const aclTensor* vec, aclTensor* out, int8_t cubeMathType,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMv(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
