#pragma once
#include "aclnn/aclnn_base.h"

/* out = log|gamma(self)|. */
ACLNN_API aclnnStatus aclnnLgammaGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLgamma(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
