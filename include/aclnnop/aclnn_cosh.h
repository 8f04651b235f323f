#pragma once
#include "aclnn/aclnn_base.h"

/* out = cosh(self). */
ACLNN_API aclnnStatus aclnnCoshGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCosh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = cosh(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceCoshGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceCosh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
