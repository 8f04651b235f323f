#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnDequantBiasGetWorkspaceSize(
    const aclTensor* x, const aclTensor* weightScale, const aclTensor* activateScaleOptional,
    const aclTensor* biasOptional, int64_t outputDtype, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDequantBias(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
