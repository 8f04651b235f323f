#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether x is infinite. */
ACLNN_API aclnnStatus aclnnIsInfGetWorkspaceSize(
    const aclTensor* x, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIsInf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
