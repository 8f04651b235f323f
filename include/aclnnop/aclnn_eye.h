#pragma once
#include "aclnn/aclnn_base.h"

/* out = the n by m matrix with ones on its diagonal. */
ACLNN_API aclnnStatus aclnnEyeGetWorkspaceSize(
    int64_t n, int64_t m, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnEye(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
