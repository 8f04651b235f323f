#pragma once
#include "aclnn/aclnn_base.h"

/* Draws maskOut; out = input / (1 - p) where its bit is set, and 0 elsewhere. */
ACLNN_API aclnnStatus aclnnDropoutV3GetWorkspaceSize(
    const aclTensor* input, const aclTensor* optionalNoiseShape, double p, int64_t seed,
    int64_t offset, aclTensor* out, aclTensor* maskOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDropoutV3(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* aclnnDropoutV3, seeded by seedTensor and offsetTensor + offset. */
ACLNN_API aclnnStatus aclnnDropoutV3TensorGetWorkspaceSize(
    const aclTensor* input, const aclTensor* optionalNoiseShape, double p,
    const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset, aclTensor* out,
    aclTensor* maskOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnDropoutV3Tensor(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
