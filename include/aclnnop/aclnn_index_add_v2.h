#pragma once
#include "aclnn/aclnn_base.h"

/* out = self, with alpha * source added to the slices that index names along dim. */
ACLNN_API aclnnStatus aclnnIndexAddV2GetWorkspaceSize(
    const aclTensor* self, int64_t dim, const aclTensor* index, const aclTensor* source,
    const aclScalar* alpha, int64_t mode, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIndexAddV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
