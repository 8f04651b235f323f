/* Running a graph operator, which CANN compiles on the spot. */
#pragma once
#include "acl/acl_op.h"

typedef enum {
    ACL_ENGINE_SYS = 0,
    ACL_ENGINE_AICORE = 1,
    ACL_ENGINE_VECTOR = 2,
} aclopEngineType;

typedef enum {
    ACL_COMPILE_SYS = 0,
    ACL_COMPILE_UNREGISTERED = 1,
} aclopCompileType;

typedef enum {
    ACL_PRECISION_MODE = 0,
    ACL_OP_JIT_COMPILE = 10,
    ACL_OP_DETERMINISTIC = 11,
    ACL_ALLOW_HF32 = 14,
} aclCompileOpt;

ACL_API aclError aclSetCompileopt(aclCompileOpt opt, const char* value);
/* With the NUL at the end, or 0 for an option that is not set. */
ACL_API size_t aclGetCompileoptSize(aclCompileOpt opt);
ACL_API aclError aclGetCompileopt(aclCompileOpt opt, char* value, size_t length);

ACL_API aclError aclopCompileAndExecute(const char* opType, int numInputs,
                                        const aclTensorDesc* const* inputDesc,
                                        const aclDataBuffer* const* inputs, int numOutputs,
                                        const aclTensorDesc* const* outputDesc,
                                        aclDataBuffer* const* outputs, const aclopAttr* attr,
                                        aclopEngineType engineType, aclopCompileType compileFlag,
                                        const char* opPath, aclrtStream stream);
/* This form may rewrite the outputs' shapes. */
ACL_API aclError aclopCompileAndExecuteV2(const char* opType, int numInputs,
                                          aclTensorDesc** inputDesc, aclDataBuffer** inputs,
                                          int numOutputs, aclTensorDesc** outputDesc,
                                          aclDataBuffer** outputs, aclopAttr* attr,
                                          aclopEngineType engineType, aclopCompileType compileFlag,
                                          const char* opPath, aclrtStream stream);
