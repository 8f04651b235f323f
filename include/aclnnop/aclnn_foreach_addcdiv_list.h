#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x1[i] + scalars[i] * x2[i] / x3[i]. */
ACLNN_API aclnnStatus aclnnForeachAddcdivListGetWorkspaceSize(
    const aclTensorList* x1, const aclTensorList* x2, const aclTensorList* x3,
    const aclTensor* scalars, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachAddcdivList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
