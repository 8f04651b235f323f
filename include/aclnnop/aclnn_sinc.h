#pragma once
#include "aclnn/aclnn_base.h"

/* out = sin(pi self) / (pi self), and 1 at 0. */
ACLNN_API aclnnStatus aclnnSincGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSinc(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = sin(pi selfRef) / (pi selfRef), and 1 at 0. */
ACLNN_API aclnnStatus aclnnInplaceSincGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceSinc(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
