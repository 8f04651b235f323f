#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnWeightQuantPreprocessGetWorkspaceSize(
    const aclTensor* weight, const aclTensor* weightScale, const aclTensor* weightOffsetOptional,
    const aclTensor* biasOptional, aclDataType xDtype, aclDataType xScaleDtype, int64_t kGroupSize,
    aclTensor* outWeight, aclTensor* outWeightScale, aclTensor* outWeightOffsetOptional,
    aclTensor* outBiasOptional, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnWeightQuantPreprocess(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
