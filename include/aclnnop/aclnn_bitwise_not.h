#pragma once
#include "aclnn/aclnn_base.h"

/* out = ~self. */
ACLNN_API aclnnStatus aclnnBitwiseNotGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBitwiseNot(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
