#pragma once
#include "aclnn/aclnn_base.h"

/* out[e] = how many of sortedExperts are e or less: where each expert's rows end. */
ACLNN_API aclnnStatus aclnnMoeComputeExpertTokensGetWorkspaceSize(
    const aclTensor* sortedExperts, int64_t numExperts, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnMoeComputeExpertTokens(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
