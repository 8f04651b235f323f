#pragma once
#include "aclnn/aclnn_base.h"

/* out = self cut along dim into pieces of the lengths in splitSize. */
ACLNN_API aclnnStatus aclnnSplitWithSizeGetWorkspaceSize(
    const aclTensor* self, const aclIntArray* splitSize, int64_t dim, aclTensorList* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnSplitWithSize(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
