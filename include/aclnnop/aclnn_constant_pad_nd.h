#pragma once
#include "aclnn/aclnn_base.h"

/* out = self with a border of value. pad holds (before, after) for the last axis, then for the one
 * before it, and so on. A negative pad crops. */
ACLNN_API aclnnStatus aclnnConstantPadNdGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* pad, const aclScalar* value, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnConstantPadNd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
