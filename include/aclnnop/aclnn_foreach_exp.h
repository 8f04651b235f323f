#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = exp(x[i]). */
ACLNN_API aclnnStatus aclnnForeachExpGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachExp(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
