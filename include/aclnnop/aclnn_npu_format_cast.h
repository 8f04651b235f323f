#pragma once
#include "aclnn/aclnn_base.h"

/* dstTensor = srcTensor, moved into or out of the tiles of FRACTAL_NZ. */
ACLNN_API aclnnStatus aclnnNpuFormatCastGetWorkspaceSize(
    const aclTensor* srcTensor, aclTensor* dstTensor, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnNpuFormatCast(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* The storage shape and the format that a cast to dstFormat gives. additionalDtype is that of the
 * other operand of the product, or -1. The caller releases *dstShape with delete[]. */
ACLNN_API aclnnStatus aclnnNpuFormatCastCalculateSizeAndFormat(
    const aclTensor* srcTensor, const int dstFormat, int additionalDtype, int64_t** dstShape,
    uint64_t* dstShapeSize, int* actualFormat);
