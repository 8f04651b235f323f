#pragma once
#include "aclnn/aclnn_base.h"

/* out = 1 / (1 + exp(-self)). */
ACLNN_API aclnnStatus aclnnSigmoidGetWorkspaceSize(
    const aclTensor* self, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSigmoid(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = 1 / (1 + exp(-selfRef)). */
ACLNN_API aclnnStatus aclnnInplaceSigmoidGetWorkspaceSize(
    aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceSigmoid(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
