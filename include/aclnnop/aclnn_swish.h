#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * sigmoid(beta * self); beta is 1 if NULL. */
ACLNN_API aclnnStatus aclnnSwishGetWorkspaceSize(
    const aclTensor* self, const aclScalar* betaOptional, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSwish(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
