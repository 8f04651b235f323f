#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = sin(x[i]). */
ACLNN_API aclnnStatus aclnnForeachSinGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachSin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
