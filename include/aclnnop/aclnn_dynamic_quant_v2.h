#pragma once
#include "aclnn/aclnn_base.h"

/* aclnnDynamicQuant with smoothing for each group of rows. With offsetOut, scaleOut = (max - min) /
 * 255, offsetOut = 127 - max / scaleOut and yOut = round(v / scaleOut + offsetOut). */
ACLNN_API aclnnStatus aclnnDynamicQuantV2GetWorkspaceSize(
    const aclTensor* x, const aclTensor* smoothScalesOptional, const aclTensor* groupIndexOptional,
    int64_t dstType, const aclTensor* yOut, const aclTensor* scaleOut, const aclTensor* offsetOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDynamicQuantV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
