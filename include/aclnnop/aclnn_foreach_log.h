#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = log(x[i]). */
ACLNN_API aclnnStatus aclnnForeachLogGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachLog(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
