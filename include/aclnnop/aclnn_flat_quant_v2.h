#pragma once
#include "aclnn/aclnn_base.h"

/* aclnnFlatQuant with a peak, dstTypeMax, for 4-bit floats. */
ACLNN_API aclnnStatus aclnnFlatQuantV2GetWorkspaceSize(
    const aclTensor* x, const aclTensor* kroneckerP1, const aclTensor* kroneckerP2,
    double clipRatio, double dstTypeMax, aclTensor* out, aclTensor* quantScale,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFlatQuantV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
