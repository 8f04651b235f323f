#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = min(x[i], scalar). */
ACLNN_API aclnnStatus aclnnForeachMinimumScalarGetWorkspaceSize(
    const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMinimumScalar(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
