#pragma once
#include "aclnn/aclnn_base.h"

/* varOut and meanOut = the variance and the mean over dim. */
ACLNN_API aclnnStatus aclnnVarMeanGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim,
    aclTensor* varOut, aclTensor* meanOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnVarMean(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
