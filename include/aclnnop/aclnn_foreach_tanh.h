#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = tanh(x[i]). */
ACLNN_API aclnnStatus aclnnForeachTanhGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachTanh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
