#pragma once
#include "aclnn/aclnn_base.h"

/* out = acos(input). */
ACLNN_API aclnnStatus aclnnAcosGetWorkspaceSize(
    const aclTensor* input, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAcos(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* inputRef = acos(inputRef). */
ACLNN_API aclnnStatus aclnnInplaceAcosGetWorkspaceSize(
    aclTensor* inputRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceAcos(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
