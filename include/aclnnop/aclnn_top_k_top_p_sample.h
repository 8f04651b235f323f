#pragma once
#include "aclnn/aclnn_base.h"

/* logitsSelectIdx = argmax(softmax(logits after top-k and top-p) / (q + eps)) of each row. */
ACLNN_API aclnnStatus aclnnTopKTopPSampleGetWorkspaceSize(
    const aclTensor* logits, const aclTensor* topK, const aclTensor* topP, const aclTensor* q,
    double eps, bool isNeedLogits, int64_t topKGuess, const aclTensor* logitsSelectIdx,
    const aclTensor* logitsTopKPSelect, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTopKTopPSample(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
