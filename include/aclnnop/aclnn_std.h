#pragma once
#include "aclnn/aclnn_base.h"

/* out = sqrt(sum((self - mean)^2) / (count - correction)) over dim. */
ACLNN_API aclnnStatus aclnnStdGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, const int64_t correction, bool keepdim,
    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnStd(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
