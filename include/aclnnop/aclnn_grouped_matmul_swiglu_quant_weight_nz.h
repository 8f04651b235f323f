#pragma once
#include "aclnn/aclnn_base.h"

/* output, outputScale = quantised rows of silu(a) * b, where [a, b] = x[g] @ weight[g], scaled. */
ACLNN_API aclnnStatus aclnnGroupedMatmulSwigluQuantWeightNZGetWorkspaceSize(
    const aclTensor* x, const aclTensor* weight, const aclTensor* bias, const aclTensor* offset,
    const aclTensor* weightScale, const aclTensor* xScale, const aclTensor* groupList,
    aclTensor* output, aclTensor* outputScale, aclTensor* outputOffset, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGroupedMatmulSwigluQuantWeightNZ(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
