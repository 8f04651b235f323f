#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x[i]. */
ACLNN_API aclnnStatus aclnnForeachCopyGetWorkspaceSize(
    const aclTensorList* x, aclTensorList* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachCopy(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
