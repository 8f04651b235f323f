#pragma once
#include "aclnn/aclnn_base.h"

/* out = x rotated by shifts along dims, or as one flat row if there are no dims. */
ACLNN_API aclnnStatus aclnnRollGetWorkspaceSize(
    const aclTensor* x, const aclIntArray* shifts, const aclIntArray* dims, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRoll(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
