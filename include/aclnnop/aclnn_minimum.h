#pragma once
#include "aclnn/aclnn_base.h"

/* out = min(self, other). */
ACLNN_API aclnnStatus aclnnMinimumGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMinimum(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
