#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = x[i] rounded as roundMode says: 1 nearest, 2 floor, 3 ceil, 5 trunc, 7 frac. */
ACLNN_API aclnnStatus aclnnForeachRoundOffNumberV2GetWorkspaceSize(
    const aclTensorList* x, const aclScalar* roundMode, aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachRoundOffNumberV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
