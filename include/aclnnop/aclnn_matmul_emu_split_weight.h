#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnMatmulEmuSplitWeightGetWorkspaceSize(
    const aclTensor* x, const aclTensor* wHigh, const aclTensor* wLow, const aclTensor* y,
    float wLowScale, int8_t yDtype, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMatmulEmuSplitWeight(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
