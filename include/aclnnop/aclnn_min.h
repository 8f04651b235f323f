#pragma once
#include "aclnn/aclnn_base.h"

/* out = the smallest element of self. */
ACLNN_API aclnnStatus aclnnMinGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMin(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
