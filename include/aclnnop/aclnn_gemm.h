#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnGemmGetWorkspaceSize(
    const aclTensor* A, const aclTensor* B, const aclTensor* C, float alpha, float beta,
    int64_t transA, int64_t transB, aclTensor* out, int8_t cubeMathType, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGemm(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
