#pragma once
#include "aclnn/aclnn_base.h"

/* out = self / (1 - prob) where the bit of mask is set, and 0 elsewhere. */
ACLNN_API aclnnStatus aclnnDropoutDoMaskGetWorkspaceSize(
    const aclTensor* self, const aclTensor* mask, double prob, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDropoutDoMask(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
