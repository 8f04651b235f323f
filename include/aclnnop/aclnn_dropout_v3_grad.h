#pragma once
#include "aclnn/aclnn_base.h"

/* gradX = gradY * scale where the bit of mask is set, and 0 elsewhere. */
ACLNN_API aclnnStatus aclnnDropoutV3GradGetWorkspaceSize(
    const aclTensor* gradY, const aclTensor* mask, double scale, aclTensor* gradX,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDropoutV3Grad(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
