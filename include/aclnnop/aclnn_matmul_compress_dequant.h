#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnMatmulCompressDequantGetWorkspaceSize(
    const aclTensor* x1, const aclTensor* x2, const aclTensor* compressIndex, const aclTensor* bias,
    const aclTensor* deqScale, const aclTensor* offsetW, int offsetX,
    const aclIntArray* compressInfo, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMatmulCompressDequant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
