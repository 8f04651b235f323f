#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = cos(x[i]). */
ACLNN_API aclnnStatus aclnnForeachCosGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachCos(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
