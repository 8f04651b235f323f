#pragma once
#include "aclnn/aclnn_base.h"

/* out = the greatest common divisor of self and other. */
ACLNN_API aclnnStatus aclnnGcdGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGcd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
