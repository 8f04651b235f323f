#pragma once
#include "aclnn/aclnn_base.h"

/* y = round(x * scale[g] + offset), where row i is in group g if groupIndex[g - 1] <= i <
 * groupIndex[g]. */
ACLNN_API aclnnStatus aclnnGroupQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* scale, const aclTensor* groupIndex,
    const aclTensor* offsetOptional, int32_t dstType, aclTensor* y, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGroupQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
