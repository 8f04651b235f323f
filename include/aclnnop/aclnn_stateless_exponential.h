#pragma once
#include "aclnn/aclnn_base.h"

/* self = exponential numbers of rate lambd, seeded by seedTensor and offsetTensor + offset. */
ACLNN_API aclnnStatus aclnnStatelessExponentialTensorGetWorkspaceSize(
    aclTensor* self, const aclTensor* seedTensor, const aclTensor* offsetTensor, int64_t offset,
    double lambd, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnStatelessExponentialTensor(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
