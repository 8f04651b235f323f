#pragma once
#include "aclnn/aclnn_base.h"

/* valuesOut[i] = max(self[0..i]) along dim; indicesOut = where it last stands. */
ACLNN_API aclnnStatus aclnnCummaxGetWorkspaceSize(
    const aclTensor* self, int64_t dim, aclTensor* valuesOut, aclTensor* indicesOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCummax(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
