#pragma once
#include "aclnn/aclnn_base.h"

/* More integers and more floats than there are registers, mixed, so that both reach the stack. */
ACLNN_API aclnnStatus aclnnEchoGetWorkspaceSize(
    aclTensor* out, float f1, int8_t i8, double d2, bool yes, float f3, uint8_t u8, double d4,
    int16_t i16, double d5, int32_t i32, double d6, uint64_t u64, double d7, const char* text,
    double d8, float f9, bool no, double d10, int64_t i64, aclDataType dtype, uint32_t u32,
    const aclScalar* scalar, const aclIntArray* ints, const aclFloatArray* floats,
    const aclBoolArray* bools, const aclScalarList* scalars, const aclTensor* absentOptional,
    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnEcho(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

ACLNN_API aclnnStatus aclnnActGetWorkspaceSize(
    aclTensor* out, const char* action, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAct(
    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
