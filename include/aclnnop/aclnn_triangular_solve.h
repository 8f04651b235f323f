#pragma once
#include "aclnn/aclnn_base.h"

/* Solves A @ xOut = self, using one triangle of A. mOut, which may be NULL, gets a copy of A. */
ACLNN_API aclnnStatus aclnnTriangularSolveGetWorkspaceSize(
    const aclTensor* self, const aclTensor* A, bool upper, bool transpose, bool unitriangular,
    aclTensor* xOut, aclTensor* mOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTriangularSolve(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
