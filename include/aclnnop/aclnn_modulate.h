#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnModulateGetWorkspaceSize(
    const aclTensor* self, const aclTensor* scaleOptional, const aclTensor* shiftOptional,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnModulate(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
