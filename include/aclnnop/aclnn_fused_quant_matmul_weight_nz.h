#pragma once
#include "aclnn/aclnn_base.h"

/* aclnnFusedQuantMatmul for x2 in FRACTAL_NZ. */
ACLNN_API aclnnStatus aclnnFusedQuantMatmulWeightNzGetWorkspaceSize(
    const aclTensor* x1, const aclTensor* x2, const aclTensor* x1Scale, const aclTensor* x2Scale,
    const aclTensor* yScaleOptional, const aclTensor* x1OffsetOptional,
    const aclTensor* x2OffsetOptional, const aclTensor* yOffsetOptional,
    const aclTensor* biasOptional, const aclTensor* x3Optional, const char* fusedOpType,
    int64_t groupSizeOptional, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFusedQuantMatmulWeightNz(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
