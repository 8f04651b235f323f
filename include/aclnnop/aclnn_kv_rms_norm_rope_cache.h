#pragma once
#include "aclnn/aclnn_base.h"

/* kv = [c, k]: ckvCacheRef[index] = rms_norm(c) * gamma; kCacheRef[index] = interleave_rope(k). */
ACLNN_API aclnnStatus aclnnKvRmsNormRopeCacheGetWorkspaceSize(
    const aclTensor* kv, const aclTensor* gamma, const aclTensor* cos, const aclTensor* sin,
    const aclTensor* index, aclTensor* kCacheRef, aclTensor* ckvCacheRef,
    const aclTensor* kRopeScaleOptional, const aclTensor* cKvScaleOptional,
    const aclTensor* kRopeOffsetOptional, const aclTensor* cKvOffsetOptional, double epsilon,
    char* cacheModeOptional, bool isOutputKv, const aclTensor* kRopeOut, const aclTensor* cKvOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnKvRmsNormRopeCache(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
