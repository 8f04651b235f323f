#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = tan(x[i]). */
ACLNN_API aclnnStatus aclnnForeachTanGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachTan(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
