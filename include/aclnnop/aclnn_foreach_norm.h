#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = the norm of x[i], of the order given by scalar. */
ACLNN_API aclnnStatus aclnnForeachNormGetWorkspaceSize(
    const aclTensorList* x, const aclScalar* scalar, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachNorm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
