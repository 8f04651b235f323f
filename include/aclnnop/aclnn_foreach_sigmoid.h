#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = 1 / (1 + exp(-x[i])). */
ACLNN_API aclnnStatus aclnnForeachSigmoidGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachSigmoid(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
