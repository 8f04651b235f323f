#pragma once
#include "aclnn/aclnn_base.h"

/* valuesOut = the k largest (or smallest) elements along dim; indicesOut = where they are. */
ACLNN_API aclnnStatus aclnnTopkGetWorkspaceSize(
    const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted, aclTensor* valuesOut,
    aclTensor* indicesOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTopk(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
