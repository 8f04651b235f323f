#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnAddNGetWorkspaceSize(
    const aclTensorList* tensors, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAddN(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
