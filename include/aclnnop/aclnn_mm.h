#pragma once
#include "aclnn/aclnn_base.h"

/* out = self @ mat2, for self (M, K) and mat2 (K, N). */
ACLNN_API aclnnStatus aclnnMmGetWorkspaceSize(
    const aclTensor* self, const aclTensor* mat2, aclTensor* out, int8_t cubeMathType,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
