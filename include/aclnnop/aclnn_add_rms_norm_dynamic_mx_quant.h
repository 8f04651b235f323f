#pragma once
#include "aclnn/aclnn_base.h"

/* xOut = x1 + x2, then aclnnRmsNormDynamicMxQuant of the sum before its rounding. */
ACLNN_API aclnnStatus aclnnAddRmsNormDynamicMxQuantGetWorkspaceSize(
    const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma, const aclTensor* beta,
    double epsilon, int64_t scaleAlg, char* roundMode, int64_t dstType, bool outputRstd,
    aclTensor* yOut, aclTensor* xOut, aclTensor* mxscaleOut, aclTensor* rstdOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAddRmsNormDynamicMxQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
