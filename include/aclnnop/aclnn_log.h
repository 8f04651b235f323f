#pragma once
#include "aclnn/aclnn_base.h"

/* out = log(self). */
ACLNN_API aclnnStatus aclnnLogGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLog(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = log(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceLogGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceLog(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
