#pragma once
#include "aclnn/aclnn_base.h"

/* out = sin(self). */
ACLNN_API aclnnStatus aclnnSinGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = sin(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceSinGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceSin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
