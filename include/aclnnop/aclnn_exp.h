#pragma once
#include "aclnn/aclnn_base.h"

/* out = exp(self). */
ACLNN_API aclnnStatus aclnnExpGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnExp(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = exp(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceExpGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceExp(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
