#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * self. */
ACLNN_API aclnnStatus aclnnSquareGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSquare(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
