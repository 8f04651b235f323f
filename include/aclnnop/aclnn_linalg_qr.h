#pragma once
#include "aclnn/aclnn_base.h"

/* self = Q @ R. mode is 0 for reduced, 1 for complete, or 2 for R alone, with a Q of shape (0). */
ACLNN_API aclnnStatus aclnnLinalgQrGetWorkspaceSize(
    const aclTensor* self, int64_t mode, aclTensor* Q, aclTensor* R, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLinalgQr(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
