#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, resized by linear interpolation. */
ACLNN_API aclnnStatus aclnnUpsampleLinear1dGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* outputSize, const bool alignCorners,
    const double scales, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnUpsampleLinear1d(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
