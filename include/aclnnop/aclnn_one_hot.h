#pragma once
#include "aclnn/aclnn_base.h"

/* out = onValue where the position along the new axis equals self, and offValue elsewhere. */
ACLNN_API aclnnStatus aclnnOneHotGetWorkspaceSize(
    const aclTensor* self, int numClasses, const aclTensor* onValue, const aclTensor* offValue,
    int64_t axis, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnOneHot(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
