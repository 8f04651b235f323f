#pragma once
#include "aclnn/aclnn_base.h"

ACLNN_API aclnnStatus aclnnBackgroundReplaceGetWorkspaceSize(
    const aclTensor* bkg, const aclTensor* src, const aclTensor* mask, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnBackgroundReplace(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
