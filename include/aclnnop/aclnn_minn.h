#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnMinNGetWorkspaceSize(
    const aclTensorList* tensors, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMinN(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
