#pragma once
#include "aclnn/aclnn_base.h"

/* attentionOut = softmax(scaleValue * query @ key.T) @ value, in the blocks that are kept */
ACLNN_API aclnnStatus aclnnBlockSparseAttentionGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value,
    const aclTensor* blockSparseMask, const aclTensor* attenMaskOptional,
    const aclIntArray* blockShape, const aclIntArray* actualSeqLengthsOptional,
    const aclIntArray* actualSeqLengthsKvOptional, const aclTensor* blockTableOptional,
    char* qInputLayout, char* kvInputLayout, int64_t numKeyValueHeads, int64_t maskType,
    double scaleValue, int64_t innerPrecise, int64_t blockSize, int64_t preTokens,
    int64_t nextTokens, int64_t softmaxLseFlag, aclTensor* attentionOut,
    aclTensor* softmaxLseOptional, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBlockSparseAttention(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
