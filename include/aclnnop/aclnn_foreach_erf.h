#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = erf(x[i]). */
ACLNN_API aclnnStatus aclnnForeachErfGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachErf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
