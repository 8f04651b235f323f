#pragma once
#include "aclnn/aclnn_base.h"

/* out = a row of coordinates for each element that is not zero. Its shape shrinks to fit. */
ACLNN_API aclnnStatus aclnnNonzeroGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnNonzero(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
