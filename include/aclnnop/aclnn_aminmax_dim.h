#pragma once
#include "aclnn/aclnn_base.h"

/* minOut and maxOut = the smallest and the largest elements along dim. */
ACLNN_API aclnnStatus aclnnAminmaxDimGetWorkspaceSize(
    const aclTensor* self, const int64_t dim, bool keepDim, aclTensor* minOut, aclTensor* maxOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAminmaxDim(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
