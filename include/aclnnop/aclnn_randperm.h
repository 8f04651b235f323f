#pragma once
#include "aclnn/aclnn_base.h"

/* out = 0 .. n - 1 in random order. */
ACLNN_API aclnnStatus aclnnRandpermGetWorkspaceSize(
    int64_t n, int64_t seed, int64_t offset, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRandperm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
