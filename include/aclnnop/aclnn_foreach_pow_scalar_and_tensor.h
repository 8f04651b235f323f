#pragma once
#include "aclnn/aclnn_base.h"

/* out[i] = scalar ^ x[i]. */
ACLNN_API aclnnStatus aclnnForeachPowScalarAndTensorGetWorkspaceSize(
    const aclScalar* scalar, const aclTensorList* x, const aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnForeachPowScalarAndTensor(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
