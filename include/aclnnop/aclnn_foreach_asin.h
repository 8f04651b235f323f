#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = asin(x[i]). */
ACLNN_API aclnnStatus aclnnForeachAsinGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachAsin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
