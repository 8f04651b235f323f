#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = acos(x[i]). */
ACLNN_API aclnnStatus aclnnForeachAcosGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachAcos(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
