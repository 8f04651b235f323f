#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnDropoutGetWorkspaceSize(
    const aclTensor* input, double p, bool train, int64_t seed, int64_t offset, aclTensor* out,
    aclTensor* maskOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDropout(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
