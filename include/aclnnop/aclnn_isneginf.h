#pragma once
#include "aclnn/aclnn_base.h"

/* out = self == -inf. */
ACLNN_API aclnnStatus aclnnIsNegInfGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIsNegInf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
