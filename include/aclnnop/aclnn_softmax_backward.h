#pragma once
#include "aclnn/aclnn_base.h"

/* out = output * (gradOutput - sum(gradOutput * output)) along dim. */
ACLNN_API aclnnStatus aclnnSoftmaxBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* output, int64_t dim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSoftmaxBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
