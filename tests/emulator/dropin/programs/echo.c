/* Does what each of its arguments says, with the operators of echo_plugin.py. */
#include "echo.h"

#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "acl/acl.h"

#define THREADS 4
#define CALLS 200

static uint64_t size;

static aclTensor* new_counter(void** memory) {
    const int64_t one = 1;
    aclrtMalloc(memory, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(*memory, 4, 0, 4);
    return aclCreateTensor(&one, 1, ACL_INT32, NULL, 0, ACL_FORMAT_ND, &one, 1, *memory);
}

static int report(int status) {
    if (status) printf("%d %s\n", status, aclGetRecentErrMsg());
    return status;
}

static int act(aclTensor* counter, const char* action) {
    uint64_t unused;
    aclOpExecutor* executor;
    int status = aclnnActGetWorkspaceSize(counter, action, &unused, &executor);
    return report(status ? status : aclnnAct(NULL, 0, executor, NULL));
}

static void echo(aclTensor* out) {
    double half = 0.5;
    int64_t ints[40], three = 3;
    for (int at = 0; at < 40; at++) ints[at] = at - 1;
    const float floats[] = {1.5f, -2.5f, 4};
    const bool bools[] = {true, false, true};
    const aclScalar* scalars[] = {aclCreateScalar(&three, ACL_INT64)};
    aclOpExecutor* executor;
    report(aclnnEchoGetWorkspaceSize(
        out, 1.25f, -128, 2.1, true, -3.5f, 255, 4.1, -300, 5.1, -70000, 6.1, UINT64_MAX, 7.1,
        "text", 8.1, 9.75f, false, 10.1, INT64_MIN, ACL_FLOAT16, UINT32_MAX,
        aclCreateScalar(&half, ACL_DOUBLE), aclCreateIntArray(ints, 40),
        aclCreateFloatArray(floats, 3), aclCreateBoolArray(bools, 3),
        aclCreateScalarList(scalars, 1), NULL, &size, &executor));
    report(aclnnEcho(NULL, 0, executor, NULL));
}

static void* count(void* total) {
    void* memory;
    aclrtSetDevice(0);
    aclTensor* counter = new_counter(&memory);
    for (int call = 0; call < CALLS; call++) act(counter, "count");
    aclrtSynchronizeStream(NULL);
    aclrtMemcpy(total, 4, memory, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    return NULL;
}

static void count_in_threads(void) {
    pthread_t threads[THREADS];
    int32_t totals[THREADS];
    for (int at = 0; at < THREADS; at++) pthread_create(&threads[at], NULL, count, &totals[at]);
    for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
    for (int at = 0; at < THREADS; at++) printf("%d\n", totals[at]);
}

int main(int argc, char** argv) {
    void* memory;
    setvbuf(stdout, NULL, _IONBF, 0);
    signal(SIGINT, SIG_DFL);
    if (report(aclInit(NULL)) || report(aclrtSetDevice(0))) return 1;
    aclTensor* counter = new_counter(&memory);
    for (int at = 1; at < argc; at++) {
        if (!strcmp(argv[at], "echo")) {
            echo(counter);
        } else if (!strcmp(argv[at], "threads")) {
            count_in_threads();
        } else if (!strcmp(argv[at], "interrupt")) {
            raise(SIGINT);
        } else if (!strcmp(argv[at], "locale")) {
            puts(setlocale(LC_CTYPE, NULL));
        } else if (!strcmp(argv[at], "dereference")) {
            printf("%d\n", *(volatile int*)memory);
        } else if (!strcmp(argv[at], "fork")) {
            if (fork()) wait(NULL);
        } else {
            act(counter, argv[at]);
        }
    }
    return 0;
}
