#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * sigmoid(self). */
ACLNN_API aclnnStatus aclnnSiluGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSilu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
