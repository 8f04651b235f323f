#pragma once
#include "aclnn/aclnn_base.h"

/* y = activation(x @ weight1 + bias1) @ weight2 + bias2. expertTokens shares the rows among
 * experts. */
ACLNN_API aclnnStatus aclnnFFNV2GetWorkspaceSize(
    const aclTensor* x, const aclTensor* weight1, const aclTensor* weight2,
    const aclIntArray* expertTokens, const aclTensor* bias1, const aclTensor* bias2,
    const aclTensor* scale, const aclTensor* offset, const aclTensor* deqScale1,
    const aclTensor* deqScale2, const aclTensor* antiquantScale1, const aclTensor* antiquantScale2,
    const aclTensor* antiquantOffset1, const aclTensor* antiquantOffset2, const char* activation,
    int64_t innerPrecise, bool tokensIndexFlag, const aclTensor* y, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFFNV2(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
