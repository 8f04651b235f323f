#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnScatterNdGetWorkspaceSize(
    const aclTensor* data, const aclTensor* indices, const aclTensor* updates, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnScatterNd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
