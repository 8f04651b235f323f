#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, then slice index[i] along dim gains alpha times slice i of source. */
ACLNN_API aclnnStatus aclnnIndexAddGetWorkspaceSize(
    const aclTensor* self, const int64_t dim, const aclTensor* index, const aclTensor* source,
    const aclScalar* alpha, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIndexAdd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
