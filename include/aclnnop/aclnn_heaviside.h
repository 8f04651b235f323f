#pragma once
#include "aclnn/aclnn_base.h"

/* out = 0 where input < 0, values where it is 0, and else 1. */
ACLNN_API aclnnStatus aclnnHeavisideGetWorkspaceSize(
    const aclTensor* input, const aclTensor* values, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnHeaviside(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
