#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * Phi(self), by the tanh approximation. */
ACLNN_API aclnnStatus aclnnGeluGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGelu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
