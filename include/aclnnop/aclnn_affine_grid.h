#pragma once
#include "aclnn/aclnn_base.h"

/* out = theta @ (x, y[, z], 1) at each point of an even grid over -1..1 */
ACLNN_API aclnnStatus aclnnAffineGridGetWorkspaceSize(
    const aclTensor* theta, const aclIntArray* size, bool alignCorners, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAffineGrid(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
