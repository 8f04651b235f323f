#pragma once
#include "aclnn/aclnn_base.h"

/* valueOut = self with each run of equal slices cut to one. dim 1000 flattens self. */
ACLNN_API aclnnStatus aclnnUniqueConsecutiveGetWorkspaceSize(
    const aclTensor* self, bool returnInverse, bool returnCounts, int64_t dim, aclTensor* valueOut,
    aclTensor* inverseOut, aclTensor* countsOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnUniqueConsecutive(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
