#pragma once
#include "aclnn/aclnn_base.h"

/* rms_norm(x) * gamma + beta, rounded to x's dtype, then quantised as aclnnDynamicMxQuant does in
 * blocks of 32 along the last axis. rstdOut is written only with outputRstd. */
ACLNN_API aclnnStatus aclnnRmsNormDynamicMxQuantGetWorkspaceSize(
    const aclTensor* x, const aclTensor* gamma, const aclTensor* beta, double epsilon,
    int64_t scaleAlg, char* roundMode, int64_t dstType, bool outputRstd, aclTensor* yOut,
    aclTensor* mxscaleOut, aclTensor* rstdOut, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnRmsNormDynamicMxQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
