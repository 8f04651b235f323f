#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnGatherNdGetWorkspaceSize(
    const aclTensor* self, const aclTensor* indices, bool negativeIndexSupport, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGatherNd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
