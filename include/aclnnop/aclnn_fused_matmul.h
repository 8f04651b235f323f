#pragma once
#include "aclnn/aclnn_base.h"

/* y = x1 @ x2 + bias, then "relu", "gelu_erf", "gelu_tanh", "16cast32", or "add" or "mul" with x3.
 * */
ACLNN_API aclnnStatus aclnnFusedMatmulGetWorkspaceSize(
    const aclTensor* x1, const aclTensor* x2, const aclTensor* bias, const aclTensor* x3,
    const char* fusedOpType, int8_t cubeMathType, const aclTensor* y, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnFusedMatmul(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
