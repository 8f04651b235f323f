#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether self and other have the same shape and values. */
ACLNN_API aclnnStatus aclnnEqualGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnEqual(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
