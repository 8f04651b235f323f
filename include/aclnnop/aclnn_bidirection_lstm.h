#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnBidirectionLSTMGetWorkspaceSize(
    const aclTensor* x, const aclTensor* initH, const aclTensor* initC, const aclTensor* wIh,
    const aclTensor* wHh, const aclTensor* bIhOptional, const aclTensor* bHhOptional,
    const aclTensor* wIhReverseOptional, const aclTensor* wHhReverseOptional,
    const aclTensor* bIhReverseOptional, const aclTensor* bHhReverseOptional, int64_t numLayers,
    bool isbias, bool batchFirst, bool bidirection, const aclTensor* yOut,
    const aclTensor* outputHOut, const aclTensor* outputCOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBidirectionLSTM(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
