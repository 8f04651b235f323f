#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnBitwiseAndTensorOutGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBitwiseAndTensorOut(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

ACLNN_API aclnnStatus aclnnInplaceBitwiseAndTensorOutGetWorkspaceSize(
    const aclTensor* self, const aclTensor* other, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceBitwiseAndTensorOut(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
