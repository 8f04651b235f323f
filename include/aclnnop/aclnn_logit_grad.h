#pragma once
#include "aclnn/aclnn_base.h"

/* out = dy / (x (1 - x)); outside eps..1 - eps it is 0, or NaN if eps is negative. */
ACLNN_API aclnnStatus aclnnLogitGradGetWorkspaceSize(
    const aclTensor* x, const aclTensor* dy, double eps, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLogitGrad(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
