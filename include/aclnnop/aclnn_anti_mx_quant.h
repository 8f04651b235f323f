#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnAntiMxQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* mxscale, int64_t axis, int64_t dstType, const aclTensor* y,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAntiMxQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
