#pragma once
#include "aclnn/aclnn_base.h"

/* out = 1 / self. */
ACLNN_API aclnnStatus aclnnReciprocalGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReciprocal(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = 1 / selfRef. */
ACLNN_API aclnnStatus aclnnInplaceReciprocalGetWorkspaceSize(
    const aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceReciprocal(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
