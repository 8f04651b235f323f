#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = max(x[i], scalars[i]). */
ACLNN_API aclnnStatus aclnnForeachMaximumScalarListGetWorkspaceSize(
    const aclTensorList* x, const aclScalarList* scalars, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMaximumScalarList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
