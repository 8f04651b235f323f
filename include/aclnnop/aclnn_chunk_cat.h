#pragma once
#include "aclnn/aclnn_base.h"

/* out[c] = chunk c of each tensor, zero-padded and flattened, one after another. */
ACLNN_API aclnnStatus aclnnChunkCatGetWorkspaceSize(
    const aclTensorList* tensors, int64_t dim, int64_t numChunks, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnChunkCat(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
