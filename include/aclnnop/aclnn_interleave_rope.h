#pragma once
#include "aclnn/aclnn_base.h"

/* out = y * cos + rotate_half(y) * sin, where y is x's even and then its odd elements. */
ACLNN_API aclnnStatus aclnnInterleaveRopeGetWorkspaceSize(
    const aclTensor* x, const aclTensor* cos, const aclTensor* sin, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInterleaveRope(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
