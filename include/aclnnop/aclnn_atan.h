#pragma once
#include "aclnn/aclnn_base.h"

/* out = atan(input). */
ACLNN_API aclnnStatus aclnnAtanGetWorkspaceSize(
    const aclTensor* input, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAtan(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* inputRef = atan(inputRef). */
ACLNN_API aclnnStatus aclnnInplaceAtanGetWorkspaceSize(
    aclTensor* inputRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceAtan(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
