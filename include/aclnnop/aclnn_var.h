#pragma once
#include "aclnn/aclnn_base.h"

/* out = sum((self - mean)^2) / (count - unbiased) over dim. */
ACLNN_API aclnnStatus aclnnVarGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, bool unbiased, bool keepdim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnVar(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* out = sum((self - mean)^2) / (count - correction) over dim. */
ACLNN_API aclnnStatus aclnnVarCorrectionGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* dim, int64_t correction, bool keepdim, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnVarCorrection(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
