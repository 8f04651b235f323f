#pragma once
#include "aclnn/aclnn_base.h"

/* out = self > 0 ? self : weight * self, with one weight in all or one for each channel. */
ACLNN_API aclnnStatus aclnnPreluGetWorkspaceSize(
    const aclTensor* self, const aclTensor* weight, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnPrelu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
