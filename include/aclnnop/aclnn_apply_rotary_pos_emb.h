#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnApplyRotaryPosEmbGetWorkspaceSize(
    aclTensor* queryRef, aclTensor* keyRef, const aclTensor* cos, const aclTensor* sin,
    int64_t layout, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnApplyRotaryPosEmb(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
