#pragma once
#include "aclnn/aclnn_base.h"

/* out = the tensors, side by side along a new dimension at dim. */
ACLNN_API aclnnStatus aclnnStackGetWorkspaceSize(
    const aclTensorList* tensors, int64_t dim, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnStack(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
