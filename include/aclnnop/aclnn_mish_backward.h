#pragma once
#include "aclnn/aclnn_base.h"

/* gradInput = gradOutput * the slope of aclnnMish at self. */
ACLNN_API aclnnStatus aclnnMishBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, aclTensor* gradInput,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMishBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
