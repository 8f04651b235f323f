#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnEinsumGetWorkspaceSize(
    const aclTensorList* tensors, const char* equation, aclTensor* output, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnEinsum(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
