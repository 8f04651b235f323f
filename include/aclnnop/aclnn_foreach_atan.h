#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = atan(x[i]). */
ACLNN_API aclnnStatus aclnnForeachAtanGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachAtan(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
