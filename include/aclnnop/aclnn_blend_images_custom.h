#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnBlendImagesCustomGetWorkspaceSize(
    const aclTensor* rgb, const aclTensor* alpha, const aclTensor* frame, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBlendImagesCustom(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
