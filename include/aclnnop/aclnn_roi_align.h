#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnRoiAlignGetWorkspaceSize(
    const aclTensor* self, const aclTensor* rois, const aclTensor* batchIndices, const char* mode,
    int outputHeight, int outputWidth, int samplingRatio, float spatialScale, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRoiAlign(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
