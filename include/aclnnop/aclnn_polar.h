#pragma once
#include "aclnn/aclnn_base.h"

/* out = input * exp(i angle). */
ACLNN_API aclnnStatus aclnnPolarGetWorkspaceSize(
    const aclTensor* input, const aclTensor* angle, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnPolar(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
