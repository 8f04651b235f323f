#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnRoiAlignV2GetWorkspaceSize(
    const aclTensor* self, const aclTensor* boxes, int64_t pooledHeight, int64_t pooledWidth,
    float spatialScale, int64_t samplingRatio, bool aligned, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRoiAlignV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
