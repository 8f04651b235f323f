#pragma once
#include "aclnn/aclnn_base.h"

/* v = gelu(self) * inputScale; y = round(v + inputOffset) if "static", or aclnnDynamicQuant of v.
 * */
ACLNN_API aclnnStatus aclnnGeluQuantGetWorkspaceSize(
    const aclTensor* self, const aclTensor* inputScaleOptional,
    const aclTensor* inputOffsetOptional, const char* approximate, const char* quantMode,
    const char* roundMode, int64_t dstType, const aclTensor* y, const aclTensor* outScaleOptional,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGeluQuant(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
