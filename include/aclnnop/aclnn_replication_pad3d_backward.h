#pragma once
#include "aclnn/aclnn_base.h"

/* The gradient of aclnnReplicationPad3d. self gives the shape only. */
ACLNN_API aclnnStatus aclnnReplicationPad3dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclIntArray* padding,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReplicationPad3dBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
