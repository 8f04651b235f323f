#pragma once
#include "aclnn/aclnn_base.h"

/* With d = |self - target|: d^2 / (2 beta) below beta, else d - beta / 2; then reduced. */
ACLNN_API aclnnStatus aclnnSmoothL1LossGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, int64_t reduction, float beta,
    aclTensor* result, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSmoothL1Loss(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
