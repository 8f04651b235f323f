#pragma once
#include "aclnn/aclnn_base.h"

/* out = round(x / scales + zeroPoints), with one scale or one for each position along axis. */
ACLNN_API aclnnStatus aclnnQuantizeGetWorkspaceSize(
    const aclTensor* x, const aclTensor* scales, const aclTensor* zeroPoints, aclDataType dtype,
    int32_t axis, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnQuantize(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
