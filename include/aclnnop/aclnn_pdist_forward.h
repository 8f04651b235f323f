#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnPdistForwardGetWorkspaceSize(
    const aclTensor* self, const aclScalar* pScalar, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnPdistForward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
