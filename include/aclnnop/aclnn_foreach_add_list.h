#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x1[i] + alpha * x2[i]. */
ACLNN_API aclnnStatus aclnnForeachAddListGetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, const aclTensor* alpha, aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachAddList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
