#pragma once
#include "aclnn/aclnn_base.h"

/* out = the slices of self that index names along dim; batchDims leading axes pair up. */
ACLNN_API aclnnStatus aclnnGatherV3GetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, int64_t batchDims, int64_t mode,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGatherV3(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
