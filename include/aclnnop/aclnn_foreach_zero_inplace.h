#pragma once
#include "aclnn/aclnn_base.h"

/* x[i] = 0. */
ACLNN_API aclnnStatus aclnnForeachZeroInplaceGetWorkspaceSize(
    const aclTensorList* x, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachZeroInplace(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
