#pragma once
#include "aclnn/aclnn_base.h"

/* out[i][j] = self[index[i][j]][j] for dim 0, and likewise for the others. */
ACLNN_API aclnnStatus aclnnGatherGetWorkspaceSize(
    const aclTensor* self, const int64_t dim, const aclTensor* index, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGather(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
