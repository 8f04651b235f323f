#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether some element over dim is not zero. */
ACLNN_API aclnnStatus aclnnAnyGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, bool keepdim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAny(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
