#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnMrgbaCustomGetWorkspaceSize(
    const aclTensor* rgb, const aclTensor* alpha, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMrgbaCustom(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
