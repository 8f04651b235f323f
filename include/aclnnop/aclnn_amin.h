#pragma once
#include "aclnn/aclnn_base.h"

/* out = the smallest elements over dim. */
ACLNN_API aclnnStatus aclnnAminGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, bool keepDim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAmin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
