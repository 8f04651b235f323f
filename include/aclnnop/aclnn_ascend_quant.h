#pragma once
#include "aclnn/aclnn_base.h"

/* y = round(x * scale + offset); with sqrtMode, scale counts twice. An int32 y holds eight int4
 * values. */
ACLNN_API aclnnStatus aclnnAscendQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* scale, const aclTensor* offset, bool sqrtMode,
    const char* roundMode, int32_t dstType, const aclTensor* y, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAscendQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
