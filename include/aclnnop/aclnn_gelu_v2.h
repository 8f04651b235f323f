#pragma once
#include "aclnn/aclnn_base.h"

/* y = x * Phi(x); approximate 1 asks for the tanh approximation. */
ACLNN_API aclnnStatus aclnnGeluV2GetWorkspaceSize(
    const aclTensor* x, int64_t approximate, aclTensor* y, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGeluV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
