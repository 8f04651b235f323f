/* The two operators that compute something, on contiguous float32 tensors. */
#include <unistd.h>

#include "standin.h"

static int64_t count(const aclTensor* tensor) {
    int64_t elements = 1;
    for (uint64_t i = 0; i < tensor->shape.size; i++) elements *= tensor->shape.items[i];
    return elements;
}

static float* floats(const aclTensor* tensor) { return (float*)tensor->data + tensor->offset; }

static double number(const aclScalar* scalar) {
    union { unsigned char bytes[16]; float single; int64_t whole; double real; } value;
    memcpy(value.bytes, scalar->bytes, sizeof(value.bytes));
    return scalar->dtype == ACL_FLOAT ? value.single : scalar->dtype == 9 ? value.whole : value.real;
}

/* Like CANN, this looks for the chip's kernels under ASCEND_OPP_PATH. */
static int findKernels(void) {
    const char* opp = getenv("ASCEND_OPP_PATH");
    if (!opp) return standinFail(561107, "ASCEND_OPP_PATH is not set");
    const char* chip = strstr(aclrtGetSocName(), "950") ? "ascend950" : "ascend910b";
    char path[4096];
    snprintf(path, sizeof(path), "%s/built-in/op_impl/ai_core/tbe/kernel/config/%s", opp, chip);
    return access(path, F_OK) ? standinFail(561103, "no kernel was found") : 0;
}

static void hardtanhBackward(const aclOpExecutor* call) {
    const float *gradient = floats(call->tensors[0]), *input = floats(call->tensors[1]);
    bool wrong = getenv("STANDIN_WRONG_ANSWER");
    int32_t card;
    if (!aclrtGetDevice(&card)) cardWorks(card);
    for (int64_t i = 0; i < count(call->tensors[2]); i++) {
        bool inside = input[i] > call->numbers[0] && input[i] < call->numbers[1];
        floats(call->tensors[2])[i] = inside || wrong ? gradient[i] : 0;
    }
}

int aclnnHardtanhBackwardGetWorkspaceSize(aclTensor* gradOutput, aclTensor* self, aclScalar* min,
                                          aclScalar* max, aclTensor* out, PHASE_ONE_TAIL) {
    if (!gradOutput || !self || !min || !max || !out) return NULL_ARGUMENT;
    if (self->dtype != ACL_FLOAT) return standinFail(BAD_ARGUMENT, "the stand-in takes float32");
    int status = findKernels();
    if (status || (status = standinPlan(workspaceSize, executor))) return status;
    **executor = (aclOpExecutor){.kernel = hardtanhBackward,
                                 .tensors = {gradOutput, self, out},
                                 .numbers = {number(min), number(max)}};
    return 0;
}
PHASE_TWO(aclnnHardtanhBackward)

/* For a vector. The output's descriptor gets its real shape when the work runs. */
static void nonzero(const aclOpExecutor* call) {
    aclTensor *self = call->tensors[0], *out = call->tensors[1];
    int64_t found = 0;
    for (int64_t i = 0; i < count(self); i++) {
        if (floats(self)[i]) ((int64_t*)out->data)[out->offset + found++] = i;
    }
    out->shape = (Dims){2, {found, 1}};
}

int aclnnNonzeroGetWorkspaceSize(aclTensor* self, aclTensor* out, PHASE_ONE_TAIL) {
    int status = standinPlan(workspaceSize, executor);
    if (!status) **executor = (aclOpExecutor){.kernel = nonzero, .tensors = {self, out}};
    return status;
}
PHASE_TWO(aclnnNonzero)
