#pragma once
#include "aclnn/aclnn_base.h"

/* out = self - bias above lambd, self + bias below -lambd, and else 0. */
ACLNN_API aclnnStatus aclnnShrinkGetWorkspaceSize(
    const aclTensor* self, const aclScalar* lambd, const aclScalar* bias, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnShrink(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
