#pragma once
#include "aclnn/aclnn_base.h"

/* selfRef = 1. */
ACLNN_API aclnnStatus aclnnInplaceOneGetWorkspaceSize(
    const aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceOne(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
