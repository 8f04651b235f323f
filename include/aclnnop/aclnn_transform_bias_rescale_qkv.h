#pragma once
#include "aclnn/aclnn_base.h"

/* The thirds of qkv + qkvBias, split into heads. qOut is divided by the root of the head size. */
ACLNN_API aclnnStatus aclnnTransformBiasRescaleQkvGetWorkspaceSize(
    const aclTensor* qkv, const aclTensor* qkvBias, int64_t numHeads, const aclTensor* qOut,
    const aclTensor* kOut, const aclTensor* vOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTransformBiasRescaleQkv(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
