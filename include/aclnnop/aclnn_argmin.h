#pragma once
#include "aclnn/aclnn_base.h"

/* out = where the smallest element along dim first stands. */
ACLNN_API aclnnStatus aclnnArgMinGetWorkspaceSize(
    const aclTensor* self, int64_t dim, bool keepdim, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnArgMin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
