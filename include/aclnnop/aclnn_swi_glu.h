#pragma once
#include "aclnn/aclnn_base.h"

/* out = silu(a) * b, where a and b are the halves of x along dim. */
ACLNN_API aclnnStatus aclnnSwiGluGetWorkspaceSize(
    const aclTensor* x, int64_t dim, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSwiGlu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
