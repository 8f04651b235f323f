#pragma once
#include "aclnn/aclnn_base.h"

/* Copies each window of self, (N, C, H, W) or (C, H, W), into a column of out. */
ACLNN_API aclnnStatus aclnnIm2colGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* kernelSize, const aclIntArray* dilation,
    const aclIntArray* padding, const aclIntArray* stride, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIm2col(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
