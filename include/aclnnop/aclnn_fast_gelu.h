#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * sigmoid(1.702 self). */
ACLNN_API aclnnStatus aclnnFastGeluGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFastGelu(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
