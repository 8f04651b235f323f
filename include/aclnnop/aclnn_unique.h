#pragma once
#include "aclnn/aclnn_base.h"

/* valueOut = the distinct elements; inverseOut = each element's place among them. */
ACLNN_API aclnnStatus aclnnUniqueGetWorkspaceSize(
    const aclTensor* self, bool sorted, bool returnInverse, aclTensor* valueOut,
    aclTensor* inverseOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnUnique(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
