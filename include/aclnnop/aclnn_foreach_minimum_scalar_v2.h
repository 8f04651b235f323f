#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = min(x[i], scalar). */
ACLNN_API aclnnStatus aclnnForeachMinimumScalarV2GetWorkspaceSize(
    const aclTensorList* x, const aclScalar* scalar, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMinimumScalarV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
