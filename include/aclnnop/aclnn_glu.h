#pragma once
#include "aclnn/aclnn_base.h"

/* out = a * sigmoid(b), where a and b are the halves of self along dim. */
ACLNN_API aclnnStatus aclnnGluGetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGlu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
