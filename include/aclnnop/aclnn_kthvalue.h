#pragma once
#include "aclnn/aclnn_base.h"

/* valuesOut = the k-th smallest element along dim, from 1; indicesOut = where it is. */
ACLNN_API aclnnStatus aclnnKthvalueGetWorkspaceSize(
    const aclTensor* self, int64_t k, int64_t dim, bool keepdim, aclTensor* valuesOut,
    aclTensor* indicesOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnKthvalue(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
