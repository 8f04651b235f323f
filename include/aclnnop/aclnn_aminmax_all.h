#pragma once
#include "aclnn/aclnn_base.h"

/* minOut and maxOut = the smallest and the largest element of self. */
ACLNN_API aclnnStatus aclnnAminmaxAllGetWorkspaceSize(
    const aclTensor* self, aclTensor* minOut, aclTensor* maxOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAminmaxAll(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
