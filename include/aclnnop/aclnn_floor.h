#pragma once
#include "aclnn/aclnn_base.h"

/* out = floor(self). */
ACLNN_API aclnnStatus aclnnFloorGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFloor(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = floor(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceFloorGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceFloor(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
