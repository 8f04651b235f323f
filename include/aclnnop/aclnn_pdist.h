#pragma once
#include "aclnn/aclnn_base.h"

/* out = the p-norm of the difference of each pair of rows, in order. */
ACLNN_API aclnnStatus aclnnPdistGetWorkspaceSize(
    const aclTensor* self, float p, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnPdist(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
