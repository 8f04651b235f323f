#pragma once
#include "aclnn/aclnn_base.h"

/* out = ceil(self). */
ACLNN_API aclnnStatus aclnnCeilGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCeil(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = ceil(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceCeilGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceCeil(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
