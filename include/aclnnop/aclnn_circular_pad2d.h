#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, (C, H, W) or (N, C, H, W), extended by wrapping round. padding is (left, right, top,
 * bottom). */
ACLNN_API aclnnStatus aclnnCircularPad2dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* padding, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnCircularPad2d(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
