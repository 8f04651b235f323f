#pragma once
#include "aclnn/aclnn_base.h"

/* Each token of key goes to its slot of the paged cache; a negative slot skips it. */
ACLNN_API aclnnStatus aclnnScatterPaCacheGetWorkspaceSize(
    const aclTensor* key, aclTensor* keyCacheRef, const aclTensor* slotMapping,
    const aclTensor* compressLensOptional, const aclTensor* compressSeqOffsetOptional,
    const aclTensor* seqLensOptional, char* cacheMode, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnScatterPaCache(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
