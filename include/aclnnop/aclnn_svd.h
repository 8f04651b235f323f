#pragma once
#include "aclnn/aclnn_base.h"

/* input = u @ diag(sigma) @ v^H. u and v are written only if computeUV. */
ACLNN_API aclnnStatus aclnnSvdGetWorkspaceSize(
    const aclTensor* input, const bool fullMatrices, const bool computeUV, aclTensor* sigma,
    aclTensor* u, aclTensor* v, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSvd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
