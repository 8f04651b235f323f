#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, (C, W) or (N, C, W), extended by repeating its edge elements. padding is (left,
 * right). */
ACLNN_API aclnnStatus aclnnReplicationPad1dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* padding, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReplicationPad1d(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
