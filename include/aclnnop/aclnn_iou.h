#pragma once
#include "aclnn/aclnn_base.h"

/* overlap = the intersection of each pair of boxes, over their union (mode "iou") or over one of them ("iof"). */
ACLNN_API aclnnStatus aclnnIouGetWorkspaceSize(
    const aclTensor* bBoxes, const aclTensor* gtBoxes, const char* mode, float eps, bool aligned,
    aclTensor* overlap, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIou(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
