#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSinkhornGetWorkspaceSize(
    const aclTensor* cost, const aclScalar* tol, aclTensor* p, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSinkhorn(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
