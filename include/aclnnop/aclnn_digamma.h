#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnDigammaGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDigamma(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
