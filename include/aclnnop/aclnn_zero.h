#pragma once
#include "aclnn/aclnn_base.h"

/* selfRef = 0. */
ACLNN_API aclnnStatus aclnnInplaceZeroGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceZero(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
