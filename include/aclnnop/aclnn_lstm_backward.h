#pragma once
#include "aclnn/aclnn_base.h"

/* The gradients of aclnnLSTM's input, hx and params, from the gates and states that it saved */
ACLNN_API aclnnStatus aclnnLstmBackwardGetWorkspaceSize(
    const aclTensor* input, const aclTensorList* hx, const aclTensorList* params,
    const aclTensor* dy, const aclTensor* dh, const aclTensor* dc, const aclTensorList* i,
    const aclTensorList* g, const aclTensorList* f, const aclTensorList* o, const aclTensorList* h,
    const aclTensorList* c, const aclTensorList* tanhc, const aclTensor* batchSizesOptional,
    bool hasBias, int64_t numLayers, double dropout, bool train, bool bidirectional,
    bool batchFirst, const aclBoolArray* outputMask, aclTensor* dxOut, aclTensor* dhPrevOut,
    aclTensor* dcPrevOut, aclTensorList* dparamsOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLstmBackward(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
