#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnGeluMulGetWorkspaceSize(
    const aclTensor* input, char* approximateOptional, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGeluMul(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
