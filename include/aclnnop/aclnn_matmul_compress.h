#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnMatmulCompressGetWorkspaceSize(
    const aclTensor* x, const aclTensor* weight, const aclTensor* bias,
    const aclTensor* compressIndex, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMatmulCompress(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
