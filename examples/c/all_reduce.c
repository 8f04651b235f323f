/* Sums a vector over all the cards of one server, with a thread for each card.
 *
 *     eval "$(aclnn-py emulate --devices 4 --print-env)"
 *     make all_reduce && ./all_reduce
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"
#include "hccl/hccl.h"

#define MAX_CARDS 64
#define COUNT 3
#define BYTES (COUNT * sizeof(float))
#define CHECK(call) check(call, #call)

static HcclComm communicators[MAX_CARDS];
static int32_t cards[MAX_CARDS];
static float sums[MAX_CARDS][COUNT];

static void check(int status, const char* call) {
    if (status == 0) return;
    const char* cause = aclGetRecentErrMsg();
    fprintf(stderr, "%s returned %d: %s\n", call, status, cause ? cause : "");
    exit(EXIT_FAILURE);
}

static void* run_rank(void* argument) {
    const int32_t card = *(const int32_t*)argument;
    const float values[COUNT] = {1, (float)card, (float)(card * card)};
    aclrtStream stream;
    void* memory;
    CHECK(aclrtSetDevice(card));
    CHECK(aclrtCreateStream(&stream));
    CHECK(aclrtMalloc(&memory, BYTES, ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK(aclrtMemcpy(memory, BYTES, values, BYTES, ACL_MEMCPY_HOST_TO_DEVICE));
    CHECK(HcclAllReduce(memory, memory, COUNT, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM,
                        communicators[card], stream));
    CHECK(aclrtSynchronizeStream(stream));
    CHECK(aclrtMemcpy(sums[card], BYTES, memory, BYTES, ACL_MEMCPY_DEVICE_TO_HOST));
    CHECK(aclrtFree(memory));
    CHECK(aclrtDestroyStream(stream));
    return NULL;
}

int main(void) {
    uint32_t count;
    pthread_t threads[MAX_CARDS];
    CHECK(aclInit(NULL));
    CHECK(aclrtGetDeviceCount(&count));
    for (uint32_t card = 0; card < count; card++) {
        cards[card] = (int32_t)card;
        CHECK(aclrtSetDevice(cards[card]));
    }
    CHECK(HcclCommInitAll(count, cards, communicators));
    for (uint32_t card = 0; card < count; card++) {
        CHECK(pthread_create(&threads[card], NULL, run_rank, &cards[card]));
    }
    for (uint32_t card = 0; card < count; card++) pthread_join(threads[card], NULL);
    for (uint32_t card = 0; card < count; card++) {
        printf("rank %u: %g %g %g\n", card, sums[card][0], sums[card][1], sums[card][2]);
        CHECK(HcclCommDestroy(communicators[card]));
        CHECK(aclrtResetDevice(cards[card]));
    }
    CHECK(aclFinalize());
    return 0;
}
