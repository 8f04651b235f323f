#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, (C, H, W) or (N, C, H, W), extended by repeating its edge elements. padding is (left,
 * right, top, bottom). */
ACLNN_API aclnnStatus aclnnReplicationPad2dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* padding, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReplicationPad2d(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
