#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnQrGetWorkspaceSize(
    const aclTensor* self, bool some, aclTensor* Q, aclTensor* R, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnQr(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
