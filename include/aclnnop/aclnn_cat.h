#pragma once
#include "aclnn/aclnn_base.h"

/* out = the tensors, one after another along dim. */
ACLNN_API aclnnStatus aclnnCatGetWorkspaceSize(
    const aclTensorList* tensors, int64_t dim, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCat(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
