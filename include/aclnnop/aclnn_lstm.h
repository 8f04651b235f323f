#pragma once
#include "aclnn/aclnn_base.h"

/* output, hy and cy of torch.lstm; in training, also each layer's gates and states */
ACLNN_API aclnnStatus aclnnLSTMGetWorkspaceSize(
    const aclTensor* input, const aclTensorList* params, const aclTensorList* hx,
    const aclTensor* batchSizes, bool hasBias, int64_t numLayers, double dropout, bool train,
    bool bidirectional, bool batchFirst, aclTensor* output, aclTensor* hy, aclTensor* cy,
    aclTensorList* iOut, aclTensorList* jOut, aclTensorList* fOut, aclTensorList* oOut,
    aclTensorList* hOut, aclTensorList* cOut, aclTensorList* tanhCOut, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnLSTM(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
