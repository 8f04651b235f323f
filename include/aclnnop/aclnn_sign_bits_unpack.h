#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSignBitsUnpackGetWorkspaceSize(
    const aclTensor* self, int64_t size, aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSignBitsUnpack(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
