#pragma once
#include "aclnn/aclnn_base.h"

/* out = the sum of self * tensor, for two vectors. */
ACLNN_API aclnnStatus aclnnDotGetWorkspaceSize(
    const aclTensor* self, const aclTensor* tensor, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDot(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
