#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = start + i * step, up to and including end. */
ACLNN_API aclnnStatus aclnnRangeGetWorkspaceSize(
    const aclScalar* start, const aclScalar* end, const aclScalar* step, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRange(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
