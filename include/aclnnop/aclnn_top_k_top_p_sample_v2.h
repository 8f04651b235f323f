#pragma once
#include "aclnn/aclnn_base.h"

/* logitsSelectIdx = argmax(softmax(logits after top-k, top-p, min-p) / (q + eps)) by row. */
ACLNN_API aclnnStatus aclnnTopKTopPSampleV2GetWorkspaceSize(
    const aclTensor* logits, const aclTensor* topK, const aclTensor* topP, const aclTensor* q,
    const aclTensor* minPs, double eps, bool isNeedLogits, int64_t topKGuess, int64_t ksMax,
    bool inputIsLogits, bool isNeedSampleResult, const aclTensor* logitsSelectIdx,
    const aclTensor* logitsTopKPSelect, const aclTensor* logitsIdx,
    const aclTensor* logitsSortMasked, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTopKTopPSampleV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
