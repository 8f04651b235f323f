#pragma once
#include "aclnn/aclnn_base.h"

/* out = trunc(self). */
ACLNN_API aclnnStatus aclnnTruncGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnTrunc(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = trunc(selfRef). */
ACLNN_API aclnnStatus aclnnInplaceTruncGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceTrunc(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
