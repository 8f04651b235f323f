#pragma once
#include "aclnn/aclnn_base.h"

/* The sign of each square matrix's determinant, and the logarithm of its magnitude. */
ACLNN_API aclnnStatus aclnnSlogdetGetWorkspaceSize(
    const aclTensor* self, aclTensor* signOut, aclTensor* logOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSlogdet(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
