#pragma once
#include "aclnn/aclnn_base.h"

/* out = the real part of self. */
ACLNN_API aclnnStatus aclnnRealGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReal(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
