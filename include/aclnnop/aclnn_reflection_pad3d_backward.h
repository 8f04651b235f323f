#pragma once
#include "aclnn/aclnn_base.h"

/* The gradient of aclnnReflectionPad3d: each element of gradInput is the sum of gradOutput over
 * the places to which it was copied. self gives the shape only. */
ACLNN_API aclnnStatus aclnnReflectionPad3dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclIntArray* padding,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReflectionPad3dBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
