#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * log(other), and 0 where self is 0. */
ACLNN_API aclnnStatus aclnnXLogYScalarSelfGetWorkspaceSize(
    const aclScalar* self, const aclTensor* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnXLogYScalarSelf(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
