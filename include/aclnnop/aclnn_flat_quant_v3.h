#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnFlatQuantV3GetWorkspaceSize(
    const aclTensor* x, const aclTensor* kroneckerP1, const aclTensor* kroneckerP2,
    const aclTensor* groupListOptional, double clipRatio, double dstTypeMax, int64_t groupListType,
    aclTensor* out, aclTensor* quantScale, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFlatQuantV3(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
