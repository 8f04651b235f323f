#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether exactly one of self and other is not zero. */
ACLNN_API aclnnStatus aclnnLogicalXorGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLogicalXor(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
