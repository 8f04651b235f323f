#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = min(x[i], scalars[i]). */
ACLNN_API aclnnStatus aclnnForeachMinimumScalarListGetWorkspaceSize(
    const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMinimumScalarList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
