#pragma once
#include "aclnn/aclnn_base.h"

/* lseOut = log(sum(exp(lse[i]))); out = sum(localOut[i] * exp(lse[i] - lseOut)). */
ACLNN_API aclnnStatus aclnnAttentionUpdateGetWorkspaceSize(
    const aclTensorList* lse, const aclTensorList* localOut, int64_t updateType, aclTensor* out,
    aclTensor* lseOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAttentionUpdate(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
