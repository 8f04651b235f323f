#pragma once
#include "aclnn/aclnn_base.h"

/* gradInput = gradOutput * (1 - output ^ 2). */
ACLNN_API aclnnStatus aclnnTanhBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* output, aclTensor* gradInput,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTanhBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
