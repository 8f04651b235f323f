#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnResizeGetWorkspaceSize(
    const aclTensor* self, const aclFloatArray* scales, const char* mode, aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnResize(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
