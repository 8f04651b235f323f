#pragma once
#include "aclnn/aclnn_base.h"

/* out = steps evenly spaced values from start to end. */
ACLNN_API aclnnStatus aclnnLinspaceGetWorkspaceSize(
    const aclScalar* start, const aclScalar* end, int64_t steps, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLinspace(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
