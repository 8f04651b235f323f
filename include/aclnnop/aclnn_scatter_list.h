#pragma once
#include "aclnn/aclnn_base.h"

/* varRef[b] takes updates[b] as a window along axis, which starts at indice[b]. */
ACLNN_API aclnnStatus aclnnScatterListGetWorkspaceSize(
    aclTensorList* varRef, const aclTensor* indice, const aclTensor* updates,
    const aclTensor* maskOptional, char* reduceOptional, int64_t axis, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnScatterList(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
