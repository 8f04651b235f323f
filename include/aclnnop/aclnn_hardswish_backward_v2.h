#pragma once
#include "aclnn/aclnn_base.h"

/* out = gradOutput * the slope of hardswish at self, which is 0 at -3 and 1 at 3. */
ACLNN_API aclnnStatus aclnnHardswishBackwardV2GetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnHardswishBackwardV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
