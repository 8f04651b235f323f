#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, converted to dtype. */
ACLNN_API aclnnStatus aclnnCastGetWorkspaceSize(
    const aclTensor* self, const aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCast(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
