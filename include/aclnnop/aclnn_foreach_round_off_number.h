#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnForeachRoundOffNumberGetWorkspaceSize(
    const aclTensorList* x, const aclTensor* roundMode, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachRoundOffNumber(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
