/* Calls one operator through CANN's C API. The same source is meant for a chip, built as C++.
 *
 *     eval "$(aclnn-py emulate --print-env)"
 *     make && ./hardtanh_backward
 */
#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"
#include "aclnnop/aclnn_hardtanh_backward.h"

#define COUNT 6
#define BYTES (COUNT * sizeof(float))
#define CHECK(call) check(call, #call)

static void check(int status, const char* call) {
    if (status == ACL_SUCCESS) return;
    const char* cause = aclGetRecentErrMsg();
    fprintf(stderr, "%s returned %d: %s\n", call, status, cause ? cause : "");
    exit(EXIT_FAILURE);
}

/* A tensor of shape (2, 3), holding `values` unless that is NULL. */
static aclTensor* new_tensor(const float* values, void** memory) {
    const int64_t shape[] = {2, 3}, strides[] = {3, 1};
    CHECK(aclrtMalloc(memory, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    if (values) CHECK(aclrtMemcpy(*memory, BYTES, values, BYTES, ACL_MEMCPY_HOST_TO_DEVICE));
    return aclCreateTensor(shape, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 2, *memory);
}

int main(void) {
    aclrtStream stream;
    CHECK(aclInit(NULL));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&stream));

    const float gradients[COUNT] = {1, 2, 3, 4, 5, 6};
    const float inputs[COUNT] = {-2, -0.5f, 0, 0.5f, 1.5f, 0.9f};
    float low = -1, high = 1;
    void* memory[3];
    aclTensor* grad_output = new_tensor(gradients, &memory[0]);
    aclTensor* input = new_tensor(inputs, &memory[1]);
    aclTensor* grad_input = new_tensor(NULL, &memory[2]);
    aclScalar* min = aclCreateScalar(&low, ACL_FLOAT);
    aclScalar* max = aclCreateScalar(&high, ACL_FLOAT);

    /* Phase one checks the arguments. Phase two queues the work, and frees the executor. */
    uint64_t size;
    aclOpExecutor* executor;
    void* workspace = NULL;
    CHECK(aclnnHardtanhBackwardGetWorkspaceSize(grad_output, input, min, max, grad_input, &size,
                                                &executor));
    if (size) CHECK(aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclnnHardtanhBackward(workspace, size, executor, stream));
    CHECK(aclrtSynchronizeStream(stream));

    float result[COUNT];
    CHECK(aclrtMemcpy(result, BYTES, memory[2], BYTES, ACL_MEMCPY_DEVICE_TO_HOST));
    printf("%s:", aclrtGetSocName());
    for (int at = 0; at < COUNT; at++) printf(" %g", result[at]);
    printf("\n");

    CHECK(aclDestroyScalar(min));
    CHECK(aclDestroyScalar(max));
    CHECK(aclDestroyTensor(grad_output));
    CHECK(aclDestroyTensor(input));
    CHECK(aclDestroyTensor(grad_input));
    for (int at = 0; at < 3; at++) CHECK(aclrtFree(memory[at]));
    if (workspace) CHECK(aclrtFree(workspace));
    CHECK(aclrtDestroyStream(stream));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    return EXIT_SUCCESS;
}
