#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x1[i] * x2[i]. */
ACLNN_API aclnnStatus aclnnForeachMulListGetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachMulList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
