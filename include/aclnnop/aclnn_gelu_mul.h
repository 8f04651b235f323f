#pragma once
#include "aclnn/aclnn_base.h"

/* out = gelu(a) * b, where a and b are the halves of input's last axis. */
ACLNN_API aclnnStatus aclnnGeluMulGetWorkspaceSize(
    const aclTensor* input, char* approximateOptional, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGeluMul(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
