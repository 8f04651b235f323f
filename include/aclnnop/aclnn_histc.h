#pragma once
#include "aclnn/aclnn_base.h"

/* out = how many elements fall in each of bins equal intervals from min to max. */
ACLNN_API aclnnStatus aclnnHistcGetWorkspaceSize(
    const aclTensor* self, int64_t bins, const aclScalar* min, const aclScalar* max, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnHistc(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
