#pragma once
#include "aclnn/aclnn_base.h"

/* out = the sum of the diagonal of a matrix. */
ACLNN_API aclnnStatus aclnnTraceGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTrace(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
