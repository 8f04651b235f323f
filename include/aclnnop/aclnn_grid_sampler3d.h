#pragma once
#include "aclnn/aclnn_base.h"

/* out = input sampled at grid's (x, y, z) in -1..1, as torch.grid_sampler_3d */
ACLNN_API aclnnStatus aclnnGridSampler3DGetWorkspaceSize(
    const aclTensor* input, const aclTensor* grid, int64_t interpolationMode, int64_t paddingMode,
    bool alignCorners, aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGridSampler3D(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
