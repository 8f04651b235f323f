/* Operators that accept everything and launch nothing, to time their callers. */
#include "aclnnop/aclnn_addbmm.h"
#include "aclnnop/aclnn_hardtanh_backward.h"
#include "aclnnop/aclnn_reflection_pad3d_backward.h"

static char the_executor;

static aclnnStatus plan(uint64_t* size, aclOpExecutor** executor) {
    *size = 0;
    *executor = (aclOpExecutor*)&the_executor;
    return 0;
}

#define PHASE_TWO(name) \
    aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { return 0; }

aclnnStatus aclnnHardtanhBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclScalar* min, const aclScalar* max,
    aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
    return plan(size, executor);
}
PHASE_TWO(aclnnHardtanhBackward)

aclnnStatus aclnnAddbmmGetWorkspaceSize(
    const aclTensor* self, const aclTensor* batch1, const aclTensor* batch2, const aclScalar* beta,
    const aclScalar* alpha, aclTensor* out, int8_t cubeMathType, uint64_t* size,
    aclOpExecutor** executor) {
    return plan(size, executor);
}
PHASE_TWO(aclnnAddbmm)

aclnnStatus aclnnReflectionPad3dBackwardGetWorkspaceSize(
    const aclTensor* gradOutput, const aclTensor* self, const aclIntArray* padding,
    aclTensor* gradInput, uint64_t* size, aclOpExecutor** executor) {
    return plan(size, executor);
}
PHASE_TWO(aclnnReflectionPad3dBackward)

/* No header is included for these, so their parameters need only be of the right number. */
#define OPERATOR(name, ...)                                                                      \
    aclnnStatus name##GetWorkspaceSize(__VA_ARGS__, uint64_t* size, aclOpExecutor** executor) { \
        return plan(size, executor);                                                             \
    }                                                                                            \
    PHASE_TWO(name)

OPERATOR(aclnnNeg, void* self, void* out)
OPERATOR(aclnnAdd, void* self, void* other, void* alpha, void* out)
OPERATOR(aclnnInplaceAdd, void* self, void* other, void* alpha)
OPERATOR(aclnnMm, void* self, void* mat2, void* out, int8_t cubeMathType)
OPERATOR(aclnnReduceSum, void* self, void* dims, bool keepDims, int dtype, void* out)
OPERATOR(aclnnCat, void* tensors, int64_t dim, void* out)
OPERATOR(aclnnLayerNorm, void* input, void* shape, void* weight, void* bias, double eps, void* out,
         void* mean, void* rstd)

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) { return 0; }
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) { return 0; }
