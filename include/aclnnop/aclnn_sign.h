#pragma once
#include "aclnn/aclnn_base.h"

/* result = -1, 0 or 1, as self is below, at or above zero. */
ACLNN_API aclnnStatus aclnnSignGetWorkspaceSize(
    const aclTensor* self, aclTensor* result, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSign(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
