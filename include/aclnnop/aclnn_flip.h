#pragma once
#include "aclnn/aclnn_base.h"

/* out = self reversed along each of dims. */
ACLNN_API aclnnStatus aclnnFlipGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dims, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFlip(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
