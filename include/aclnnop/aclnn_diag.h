#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnDiagGetWorkspaceSize(
    const aclTensor* self, int64_t diagonal, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDiag(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
