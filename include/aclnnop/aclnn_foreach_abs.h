#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = |x[i]|. */
ACLNN_API aclnnStatus aclnnForeachAbsGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachAbs(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
