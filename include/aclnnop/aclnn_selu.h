#pragma once
#include "aclnn/aclnn_base.h"

/* selfRef = selu(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceSeluGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceSelu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* out = 1.0507 * (self if self > 0, else 1.6733 * (exp(self) - 1)). */
ACLNN_API aclnnStatus aclnnSeluGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSelu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
