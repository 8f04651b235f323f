#pragma once
#include "aclnn/aclnn_base.h"

/* out = cos(input). */
ACLNN_API aclnnStatus aclnnCosGetWorkspaceSize(
    const aclTensor* input, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCos(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* inputRef = cos(inputRef). */
ACLNN_API aclnnStatus aclnnInplaceCosGetWorkspaceSize(
    aclTensor* inputRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceCos(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
