#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = 1 / x[i]. */
ACLNN_API aclnnStatus aclnnForeachReciprocalGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachReciprocal(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
