#pragma once
#include "aclnn/aclnn_base.h"

/* out = erf(self). */
ACLNN_API aclnnStatus aclnnErfGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnErf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = erf(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceErfGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceErf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
