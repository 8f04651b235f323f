#pragma once
#include "aclnn/aclnn_base.h"

/* out = log2(self). */
ACLNN_API aclnnStatus aclnnLog2GetWorkspaceSize(
    const aclTensor* self, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLog2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = log2(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceLog2GetWorkspaceSize(
    const aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceLog2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
