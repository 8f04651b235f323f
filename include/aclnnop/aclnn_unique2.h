#pragma once
#include "aclnn/aclnn_base.h"

/* valueOut = the distinct elements; inverseOut = each one's place; countsOut = how many. */
ACLNN_API aclnnStatus aclnnUnique2GetWorkspaceSize(
    const aclTensor* self, bool sorted, bool returnInverse, bool returnCounts, aclTensor* valueOut,
    aclTensor* inverseOut, aclTensor* countsOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnUnique2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
