#pragma once
#include "aclnn/aclnn_base.h"

/* out = !self. */
ACLNN_API aclnnStatus aclnnLogicalNotGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLogicalNot(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = !selfRef. */
ACLNN_API aclnnStatus aclnnInplaceLogicalNotGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceLogicalNot(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
