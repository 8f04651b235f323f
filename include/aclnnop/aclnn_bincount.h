#pragma once
#include "aclnn/aclnn_base.h"

/* out[v] = how often v occurs in self, or the sum of its weights. */
ACLNN_API aclnnStatus aclnnBincountGetWorkspaceSize(
    const aclTensor* self, const aclTensor* weights, int64_t minlength, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBincount(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
