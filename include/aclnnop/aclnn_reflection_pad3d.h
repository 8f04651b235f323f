#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, (C, D, H, W) or (N, C, D, H, W), extended by mirroring about its edge elements.
 * padding is (left, right, top, bottom, front, back): W first, then H, then D. */
ACLNN_API aclnnStatus aclnnReflectionPad3dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* padding, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnReflectionPad3d(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
