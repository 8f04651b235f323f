#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * mask * scale. */
ACLNN_API aclnnStatus aclnnMaskedScaleGetWorkspaceSize(
    const aclTensor* self, const aclTensor* mask, float scale, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMaskedScale(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
