#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = cosh(x[i]). */
ACLNN_API aclnnStatus aclnnForeachCoshGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachCosh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
