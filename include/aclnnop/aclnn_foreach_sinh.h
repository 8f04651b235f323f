#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = sinh(x[i]). */
ACLNN_API aclnnStatus aclnnForeachSinhGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachSinh(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
