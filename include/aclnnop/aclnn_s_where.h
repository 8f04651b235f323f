#pragma once
#include "aclnn/aclnn_base.h"

/* out = condition ? self : other. */
ACLNN_API aclnnStatus aclnnSWhereGetWorkspaceSize(
    const aclTensor* condition, const aclTensor* self, const aclTensor* other, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSWhere(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
