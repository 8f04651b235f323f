#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x[i] * scalar. */
ACLNN_API aclnnStatus aclnnForeachMulScalarGetWorkspaceSize(
    const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMulScalar(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
