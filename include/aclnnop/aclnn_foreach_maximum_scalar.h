#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = max(x[i], scalar). */
ACLNN_API aclnnStatus aclnnForeachMaximumScalarGetWorkspaceSize(
    const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMaximumScalar(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
