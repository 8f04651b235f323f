#pragma once
#include "aclnn/aclnn_base.h"

/* out = where the largest element along dim first stands. */
ACLNN_API aclnnStatus aclnnArgMaxGetWorkspaceSize(
    const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnArgMax(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
