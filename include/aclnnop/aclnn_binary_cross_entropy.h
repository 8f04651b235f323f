#pragma once
#include "aclnn/aclnn_base.h"

/* out = -weight * (target * log(self) + (1 - target) * log(1 - self)), then reduced. */
ACLNN_API aclnnStatus aclnnBinaryCrossEntropyGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, const aclTensor* weight, int64_t reduction,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBinaryCrossEntropy(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
