#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSwinAttentionScoreQuantGetWorkspaceSize(
    const aclTensor* query, const aclTensor* key, const aclTensor* value,
    const aclTensor* scaleQuant, const aclTensor* scaleDequant1, const aclTensor* scaleDequant2,
    const aclTensor* biasQuantOptional, const aclTensor* biasDequant1Optional,
    const aclTensor* biasDequant2Optional, const aclTensor* paddingMask1Optional,
    const aclTensor* paddingMask2Optional, bool queryTranspose, bool keyTranspose,
    bool valueTranspose, int64_t softmaxAxes, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSwinAttentionScoreQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
