#pragma once
#include "aclnn/aclnn_base.h"

/* out[i][j] = the p-norm of row i of x1 less row j of x2. */
ACLNN_API aclnnStatus aclnnCdistGetWorkspaceSize(
    const aclTensor* x1, const aclTensor* x2, float p, int64_t compute_mode, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCdist(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
