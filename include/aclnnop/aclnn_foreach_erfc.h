#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = erfc(x[i]). */
ACLNN_API aclnnStatus aclnnForeachErfcGetWorkspaceSize(
    const aclTensorList* x, const aclTensorList* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachErfc(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
