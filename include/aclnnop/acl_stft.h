#pragma once
#include "aclnn/aclnn_base.h"

/* out = the Fourier transform of each windowed frame of self, as (frequencies, frames) */
ACLNN_API aclnnStatus aclStftGetWorkspaceSize(
    const aclTensor* self, const aclTensor* windowOptional, aclTensor* out, int64_t nFft,
    int64_t hopLength, int64_t winLength, bool normalized, bool onesided, bool returnComplex,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclStft(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
