#pragma once
#include "aclnn/aclnn_base.h"

/* out = self == +inf. */
ACLNN_API aclnnStatus aclnnIsPosInfGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIsPosInf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
