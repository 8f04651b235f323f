#pragma once
#include "aclnn/aclnn_base.h"

/* out = the argument of x, in radians. */
ACLNN_API aclnnStatus aclnnAngleV2GetWorkspaceSize(
    const aclTensor* x, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAngleV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
