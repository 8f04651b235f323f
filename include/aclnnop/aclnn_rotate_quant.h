#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnRotateQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* rotation, const aclTensor* alpha, int64_t axis,
    char* roundMode, int64_t scaleAlg, double dstTypeMax, bool trans, aclTensor* yOut,
    aclTensor* scaleOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRotateQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
