#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, (C, D, H, W) or (N, C, D, H, W), extended by wrapping round. padding is (left, right,
 * top, bottom, front, back). */
ACLNN_API aclnnStatus aclnnCircularPad3dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* padding, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCircularPad3d(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
