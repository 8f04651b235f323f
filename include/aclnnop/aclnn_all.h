#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether no element over dim is zero. */
ACLNN_API aclnnStatus aclnnAllGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, bool keepdim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAll(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
