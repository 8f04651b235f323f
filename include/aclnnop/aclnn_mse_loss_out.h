#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnMseLossOutGetWorkspaceSize(
    const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMseLossOut(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
