#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x[i] rounded: 1 to even, 2 down, 3 up, 4 away at ties, 5 to zero; 7 the fraction. */
ACLNN_API aclnnStatus aclnnForeachRoundOffNumberGetWorkspaceSize(
    const aclTensorList* x, const aclTensor* roundMode, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachRoundOffNumber(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
