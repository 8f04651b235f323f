#pragma once
#include "aclnn/aclnn_base.h"

/* Element index[i] of the flattened selfRef becomes, or gains, source[i]. */
ACLNN_API aclnnStatus aclnnInplacePutGetWorkspaceSize(
    aclTensor* selfRef, const aclTensor* index, const aclTensor* source, bool accumulate,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplacePut(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
