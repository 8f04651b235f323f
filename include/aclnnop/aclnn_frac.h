#pragma once
#include "aclnn/aclnn_base.h"

/* out = input - trunc(input). */
ACLNN_API aclnnStatus aclnnFracGetWorkspaceSize(
    const aclTensor* input, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFrac(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* inputRef = inputRef - trunc(inputRef). */
ACLNN_API aclnnStatus aclnnInplaceFracGetWorkspaceSize(
    aclTensor* inputRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceFrac(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
