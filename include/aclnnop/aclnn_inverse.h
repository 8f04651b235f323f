#pragma once
#include "aclnn/aclnn_base.h"

/* out = the inverse of each square matrix in self. */
ACLNN_API aclnnStatus aclnnInverseGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInverse(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
