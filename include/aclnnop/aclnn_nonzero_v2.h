#pragma once
#include "aclnn/aclnn_base.h"

/* out = a column of coordinates for each element that is not zero. Its shape shrinks to fit. */
ACLNN_API aclnnStatus aclnnNonzeroV2GetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnNonzeroV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
