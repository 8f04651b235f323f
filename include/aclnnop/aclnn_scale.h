#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnScaleGetWorkspaceSize(
    const aclTensor* x, const aclTensor* scale, const aclTensor* bias, int64_t axis,
    int64_t numAxes, bool scaleFromBlob, aclTensor* y, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnScale(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
