#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnArgsortGetWorkspaceSize(
    const aclTensor* self, int64_t dim, bool descending, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnArgsort(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
