#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = -x[i]. */
ACLNN_API aclnnStatus aclnnForeachNegGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachNeg(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
