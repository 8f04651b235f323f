#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether self is neither NaN nor infinite. */
ACLNN_API aclnnStatus aclnnIsFiniteGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIsFinite(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
