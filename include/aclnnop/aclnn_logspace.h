#pragma once
#include "aclnn/aclnn_base.h"

/* result = base to the power of steps evenly spaced values from start to end. */
ACLNN_API aclnnStatus aclnnLogSpaceGetWorkspaceSize(
    const aclScalar* start, const aclScalar* end, int64_t steps, double base,
    const aclTensor* result, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLogSpace(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
