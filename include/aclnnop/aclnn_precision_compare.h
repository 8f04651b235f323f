#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnPrecisionCompareGetWorkspaceSize(
    const aclTensor* golden, const aclTensor* realdata, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnPrecisionCompare(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
