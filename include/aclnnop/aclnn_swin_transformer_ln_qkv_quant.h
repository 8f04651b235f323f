#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSwinTransformerLnQkvQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* gamma, const aclTensor* beta, const aclTensor* weight,
    const aclTensor* bias, const aclTensor* quantScale, const aclTensor* quantOffset,
    const aclTensor* dequantScale, int64_t headNum, int64_t seqLength, double epsilon,
    int64_t oriHeight, int64_t oriWeight, int64_t hWinSize, int64_t wWinSize, bool weightTranspose,
    const aclTensor* queryOutputOut, const aclTensor* keyOutputOut, const aclTensor* valueOutputOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSwinTransformerLnQkvQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
