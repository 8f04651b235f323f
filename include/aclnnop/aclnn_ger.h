#pragma once
#include "aclnn/aclnn_base.h"

/* out[i, j] = self[i] * vec2[j]. */
ACLNN_API aclnnStatus aclnnGerGetWorkspaceSize(
    const aclTensor* self, const aclTensor* vec2, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGer(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
