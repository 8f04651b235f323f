#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = log(1 + x[i]). */
ACLNN_API aclnnStatus aclnnForeachLog1pGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachLog1p(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
