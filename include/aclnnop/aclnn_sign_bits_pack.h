#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSignBitsPackGetWorkspaceSize(
    const aclTensor* self, int64_t size, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSignBitsPack(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
