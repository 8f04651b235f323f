#pragma once
#include "aclnn/aclnn_base.h"

/* The gradient of aclnnReplicationPad1d. self gives the shape only. */
ACLNN_API aclnnStatus aclnnReplicationPad1dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclIntArray* padding,
    aclTensor* gradInput, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReplicationPad1dBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
