#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, moved towards zero by lambd at most. */
ACLNN_API aclnnStatus aclnnSoftshrinkGetWorkspaceSize(
    const aclTensor* self, const aclScalar* lambd, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSoftshrink(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
