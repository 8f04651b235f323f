#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnModulateBackwardGetWorkspaceSize(
    const aclTensor* grad_output, const aclTensor* input, const aclTensor* scale,
    const aclTensor* shift, const aclTensor* grad_input, const aclTensor* grad_scale,
    const aclTensor* grad_shift, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnModulateBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
