#pragma once
#include "aclnn/aclnn_base.h"

/* out = (self - target)^2; reduction is 0 (none), 1 (mean) or 2 (sum). */
ACLNN_API aclnnStatus aclnnMseLossGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMseLoss(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
