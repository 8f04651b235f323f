#pragma once
#include "aclnn/aclnn_base.h"

/* out = self tiled repeats[i] times along dimension i. */
ACLNN_API aclnnStatus aclnnRepeatGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* repeats, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRepeat(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
