#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = log10(x[i]). */
ACLNN_API aclnnStatus aclnnForeachLog10GetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachLog10(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
