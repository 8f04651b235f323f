#pragma once
#include "aclnn/aclnn_base.h"

/* out = acosh(self). */
ACLNN_API aclnnStatus aclnnAcoshGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAcosh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = acosh(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceAcoshGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceAcosh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
