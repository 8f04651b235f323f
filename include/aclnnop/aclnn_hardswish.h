#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * min(max(self / 6 + 1 / 2, 0), 1). */
ACLNN_API aclnnStatus aclnnHardswishGetWorkspaceSize(
    const aclTensor* self, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnHardswish(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* self = self * min(max(self / 6 + 1 / 2, 0), 1). */
ACLNN_API aclnnStatus aclnnInplaceHardswishGetWorkspaceSize(
    const aclTensor* self, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceHardswish(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
