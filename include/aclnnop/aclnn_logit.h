#pragma once
#include "aclnn/aclnn_base.h"

/* out = log(z / (1 - z)), with z = input clamped to eps..1 - eps unless eps is negative. */
ACLNN_API aclnnStatus aclnnLogitGetWorkspaceSize(
    const aclTensor* input, double eps, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLogit(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
