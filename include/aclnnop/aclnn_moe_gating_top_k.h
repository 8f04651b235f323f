#pragma once
#include "aclnn/aclnn_base.h"

/* yOut, expertIdxOut = the k best of softmax(x) or sigmoid(x), from the best groups. */
ACLNN_API aclnnStatus aclnnMoeGatingTopKGetWorkspaceSize(
    const aclTensor* x, const aclTensor* biasOptional, int64_t k, int64_t kGroup,
    int64_t groupCount, int64_t groupSelectMode, int64_t renorm, int64_t normType, bool outFlag,
    double routedScalingFactor, double eps, const aclTensor* yOut, const aclTensor* expertIdxOut,
    const aclTensor* outOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMoeGatingTopK(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
