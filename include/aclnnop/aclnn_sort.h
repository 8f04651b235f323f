#pragma once
#include "aclnn/aclnn_base.h"

/* valuesOut = self in order along dim; indicesOut = where each value came from. */
ACLNN_API aclnnStatus aclnnSortGetWorkspaceSize(
    const aclTensor* self, bool stable, int64_t dim, bool descending, aclTensor* valuesOut,
    aclTensor* indicesOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSort(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
