#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = start + i * step, stopping before end. */
ACLNN_API aclnnStatus aclnnArangeGetWorkspaceSize(
    const aclScalar* start, const aclScalar* end, const aclScalar* step, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnArange(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
