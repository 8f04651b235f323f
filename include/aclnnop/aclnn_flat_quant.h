#pragma once
#include "aclnn/aclnn_base.h"

/* v = kroneckerP1 @ x[i] @ kroneckerP2; quantScale[i] = max(|v|) * clipRatio / 7 and out[i] =
 * round(v / quantScale[i]), in int4. */
ACLNN_API aclnnStatus aclnnFlatQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* kroneckerP1, const aclTensor* kroneckerP2,
    double clipRatio, aclTensor* out, aclTensor* quantScale, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFlatQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
