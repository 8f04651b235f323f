#pragma once
#include "aclnn/aclnn_base.h"

/* out = gelu(x1 @ x2 * x2Scale * x1Scale + bias). An int32 bias is added before the scales. */
ACLNN_API aclnnStatus aclnnFusedQuantMatmulGetWorkspaceSize(
    const aclTensor* x1, const aclTensor* x2, const aclTensor* x1Scale, const aclTensor* x2Scale,
    const aclTensor* yScaleOptional, const aclTensor* x1OffsetOptional,
    const aclTensor* x2OffsetOptional, const aclTensor* yOffsetOptional,
    const aclTensor* biasOptional, const aclTensor* x3Optional, const char* fusedOpType,
    int64_t groupSizeOptional, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFusedQuantMatmul(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
