#pragma once
#include "aclnn/aclnn_base.h"

/* out = whether self is negative. */
ACLNN_API aclnnStatus aclnnSignbitGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSignbit(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
