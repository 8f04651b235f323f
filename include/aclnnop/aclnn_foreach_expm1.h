#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = exp(x[i]) - 1. */
ACLNN_API aclnnStatus aclnnForeachExpm1GetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachExpm1(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
