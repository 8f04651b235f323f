#pragma once
#include "aclnn/aclnn_base.h"

/* out = input >> shiftBits. */
ACLNN_API aclnnStatus aclnnRightShiftGetWorkspaceSize(
    const aclTensor* input, const aclTensor* shiftBits, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRightShift(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
