#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x[i] * scalars[i]. */
ACLNN_API aclnnStatus aclnnForeachMulScalarListGetWorkspaceSize(
    const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMulScalarList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
