#pragma once
#include "aclnn/aclnn_base.h"

/* out = how many boundaries lie below each element, or with right at or below it. */
ACLNN_API aclnnStatus aclnnBucketizeGetWorkspaceSize(
    const aclTensor* self, const aclTensor* boundaries, const bool outInt32, const bool right,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBucketize(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
