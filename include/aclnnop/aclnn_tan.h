#pragma once
#include "aclnn/aclnn_base.h"

/* out = tan(self). */
ACLNN_API aclnnStatus aclnnTanGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTan(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = tan(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceTanGetWorkspaceSize(
    const aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceTan(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
