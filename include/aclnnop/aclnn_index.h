#pragma once
#include "aclnn/aclnn_base.h"

/* out = self[indices], as in NumPy. An empty tensor in the list stands for a colon. */
ACLNN_API aclnnStatus aclnnIndexGetWorkspaceSize(
    const aclTensor* self, const aclTensorList* indices, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIndex(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
