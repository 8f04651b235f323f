#pragma once
#include "aclnn/aclnn_base.h"

/* out = self * log(other), and 0 where self is 0. */
ACLNN_API aclnnStatus aclnnXLogYScalarOtherGetWorkspaceSize(
    const aclTensor* self, const aclScalar* other, aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnXLogYScalarOther(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

/* selfRef = selfRef * log(other), and 0 where selfRef is 0. */
ACLNN_API aclnnStatus aclnnInplaceXLogYScalarOtherGetWorkspaceSize(
    aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceXLogYScalarOther(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
