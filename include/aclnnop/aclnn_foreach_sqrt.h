#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = sqrt(x[i]). */
ACLNN_API aclnnStatus aclnnForeachSqrtGetWorkspaceSize(
    const aclTensorList* x, aclTensorList* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachSqrt(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
