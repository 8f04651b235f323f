#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = element index[i] of the flattened self. */
ACLNN_API aclnnStatus aclnnTakeGetWorkspaceSize(
    const aclTensor* self, const aclTensor* index, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTake(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
