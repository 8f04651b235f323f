#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = -1, 0 or 1, as x[i] is below, at or above zero. */
ACLNN_API aclnnStatus aclnnForeachSignGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachSign(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
