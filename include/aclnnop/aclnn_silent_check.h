#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnSilentCheckGetWorkspaceSize(
    const aclTensor* val, aclTensor* inputGradRef, aclTensor* sfdaRef, aclTensor* stepRef,
    int32_t cMinSteps, float cThreshL1, float cCoeffL1, float cThreshL2, float cCoeffL2,
    int32_t npuAsdDetect, aclTensor* result, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSilentCheck(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
