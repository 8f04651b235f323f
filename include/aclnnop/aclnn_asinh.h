#pragma once
#include "aclnn/aclnn_base.h"

/* out = asinh(input). */
ACLNN_API aclnnStatus aclnnAsinhGetWorkspaceSize(
    const aclTensor* input, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAsinh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* inputRef = asinh(inputRef). */
ACLNN_API aclnnStatus aclnnInplaceAsinhGetWorkspaceSize(
    aclTensor* inputRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceAsinh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
