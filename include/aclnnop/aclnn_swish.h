#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSwishGetWorkspaceSize(
    const aclTensor* self, const aclScalar* betaOptional, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSwish(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
