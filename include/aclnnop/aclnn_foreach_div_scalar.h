#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x[i] / scalar. */
ACLNN_API aclnnStatus aclnnForeachDivScalarGetWorkspaceSize(
    const aclTensorList* x, const aclTensor* scalar, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachDivScalar(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
