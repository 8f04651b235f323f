#pragma once
#include "aclnn/aclnn_base.h"

/* out = exp(self) - 1. */
ACLNN_API aclnnStatus aclnnExpm1GetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnExpm1(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = exp(selfRef) - 1. */
ACLNN_API aclnnStatus aclnnInplaceExpm1GetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceExpm1(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
