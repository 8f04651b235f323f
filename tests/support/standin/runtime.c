/* aclInit and aclrt*. Device memory is host memory, and work runs as soon as it is launched.
 *
 * STANDIN_SOC    the chip's name
 * STANDIN_LOG    a file that gets a line for each initialisation and finalisation
 * STANDIN_FAULT  FUNCTION=STATUS, FUNCTION=crash or FUNCTION=hang; "load" stands for dlopen, and
 *                aclrtMemcpy=corrupt damages copies to the host
 * STANDIN_FAULTY the one card that STANDIN_FAULT is for
 */
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "standin.h"

#define FAULT_POINT()                       \
    do {                                    \
        int fault = standinFault(__func__); \
        if (fault) return fault;            \
    } while (0)
#define NEED_CONTEXT() \
    if (!current) return standinFail(NO_CONTEXT, "the thread has no context")

typedef struct { int32_t device; } Context;
typedef struct { Context* context; } Stream;

static Context contexts[16];
static uint64_t references;
static bool finalised;
static const char* faultSetting;
static _Thread_local Context* current;
static _Thread_local const char* recentError;

static void note(const char* event) {
    const char* path = getenv("STANDIN_LOG");
    FILE* log = path ? fopen(path, "a") : NULL;
    if (!log) return;
    fprintf(log, "%s\n", event);
    fclose(log);
}

static const char* faultOf(const char* function) {
    if (!faultSetting) return NULL;
    const char* card = getenv("STANDIN_FAULTY");
    if (card && (!current || current->device != atoi(card))) return NULL;
    size_t length = strlen(function);
    bool named = !strncmp(faultSetting, function, length) && faultSetting[length] == '=';
    return named ? faultSetting + length + 1 : NULL;
}

int standinFail(int status, const char* message) {
    recentError = message;
    return status;
}

int standinFault(const char* function) {
    if (finalised) note("used after finalising");
    const char* fault = faultOf(function);
    if (!fault) return 0;
    if (!strcmp(fault, "crash")) {
        puts("last words of the stand-in");
        fflush(stdout);
        raise(SIGSEGV);
    }
    if (!strcmp(fault, "hang")) note("hanging");
    while (!strcmp(fault, "hang")) pause();
    return atoi(fault) ? standinFail(atoi(fault), "EZ9999: injected fault") : 0;
}

__attribute__((constructor)) static void load(void) {
    const char* setting = getenv("STANDIN_FAULT");
    faultSetting = setting ? strdup(setting) : NULL;
    standinFault("load");
}

const char* aclGetRecentErrMsg(void) {
    const char* message = recentError;
    recentError = NULL;
    return message;
}

int aclInit(const char* config) {
    FAULT_POINT();
    note(references ? "aclInit again" : "aclInit");
    return references++ ? 100002 : 0;
}

int aclFinalize(void) {
    FAULT_POINT();
    note("aclFinalize");
    references = 0;
    finalised = true;
    return 0;
}

#if RELEASE >= 9
int aclFinalizeReference(uint64_t* left) {
    note("aclFinalizeReference");
    *left = --references;
    return references ? 0 : aclFinalize();
}
#endif

const char* aclrtGetSocName(void) {
    const char* soc = getenv("STANDIN_SOC");
    return soc ? soc : "Ascend910B3";
}

int aclrtGetDeviceCount(uint32_t* count) {
    FAULT_POINT();
    *count = halDeviceCount();
    const char* visible = getenv("ASCEND_RT_VISIBLE_DEVICES");
    if (!visible) return 0;
    long previous = -1;
    for (*count = 0; *visible >= '0' && *visible <= '9'; ++*count) {
        char* end;
        long device = strtol(visible, &end, 10);
        if (device >= halDeviceCount()) break;
        if (device <= previous) return standinFail(107001, "bad list of visible devices");
        previous = device;
        visible = end + (*end == ',');
    }
    return 0;
}

int aclrtSetDevice(int32_t device) {
    FAULT_POINT();
    if (device < 0 || device >= halDeviceCount()) return standinFail(107001, "no such device");
    contexts[device].device = device;
    current = &contexts[device];
    return 0;
}

int aclrtResetDevice(int32_t device) { return standinFault(__func__); }

int aclrtGetDevice(int32_t* device) {
    NEED_CONTEXT();
    *device = current->device;
    return 0;
}

int aclrtGetCurrentContext(Context** context) {
    NEED_CONTEXT();
    *context = current;
    return 0;
}

int aclrtSetCurrentContext(Context* context) {
    if (!context) return INVALID_PARAM;
    current = context;
    return 0;
}

int aclrtCreateContext(Context** context, int32_t device) {
    *context = current = malloc(sizeof(Context));
    current->device = device;
    return 0;
}

int aclrtDestroyContext(Context* context) {
    if (current == context) current = NULL;
    free(context);
    return 0;
}

int aclrtDeviceCanAccessPeer(int32_t* can, int32_t device, int32_t peer) {
    *can = device != peer;
    return 0;
}

int aclrtDeviceEnablePeerAccess(int32_t peer, uint32_t flags) {
    NEED_CONTEXT();
    note(peer == current->device ? "peer access to itself" : "peer access");
    return 0;
}

int aclrtGetMemInfo(int attribute, size_t* available, size_t* total) {
    NEED_CONTEXT();
    *available = attribute == 1 ? cardFreeBytes() : 0;
    *total = attribute == 1 ? 64UL << 30 : 0;
    return 0;
}

int aclrtMalloc(void** address, size_t size, int policy) {
    FAULT_POINT();
    NEED_CONTEXT();
    if (!size) return INVALID_PARAM;
    return cardAllocate(current->device, address, size);
}

int aclrtFree(void* address) {
    FAULT_POINT();
    cardFree(address);
    return address ? 0 : INVALID_PARAM;
}

int aclrtMallocHost(void** address, size_t size) { return cardAllocate(-1, address, size); }
int aclrtFreeHost(void* address) { return aclrtFree(address); }

int aclrtMemcpy(char* to, size_t room, const void* from, size_t count, int kind) {
    FAULT_POINT();
    NEED_CONTEXT();
    if (count > room) return INVALID_PARAM;
    memmove(to, from, count);
    cardCopied(to, from, count);
    cardWorks(current->device);
    if (kind == 2 && count && faultOf(__func__)) to[count / 2] ^= 0x40;
    return 0;
}

int aclrtMemset(void* to, size_t room, int32_t value, size_t count) {
    NEED_CONTEXT();
    if (count > room) return INVALID_PARAM;
    memset(to, value, count);
    cardCopied(to, NULL, count);
    return 0;
}

int aclrtMemcpyAsync(char* to, size_t room, const void* from, size_t count, int kind, Stream* s) {
    return aclrtMemcpy(to, room, from, count, kind);
}

int aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t count, Stream* stream) {
    return aclrtMemset(to, room, value, count);
}

int aclrtCreateStream(Stream** stream) {
    NEED_CONTEXT();
    *stream = malloc(sizeof(Stream));
    (*stream)->context = current;
    return 0;
}

int aclrtSynchronizeStream(Stream* stream) {
    FAULT_POINT();
    NEED_CONTEXT();
    return stream && stream->context != current ? 107003 : 0;
}

int aclrtDestroyStream(Stream* stream) {
    FAULT_POINT();
    free(stream);
    return 0;
}

int aclrtSynchronizeDevice(void) { return aclrtSynchronizeStream(NULL); }
int aclrtSynchronizeStreamWithTimeout(Stream* s, int32_t ms) { return aclrtSynchronizeStream(s); }
int aclrtStreamWaitEvent(Stream* stream, double* event) { return 0; }

int aclrtStreamQuery(Stream* stream, int* status) {
    *status = 0;
    return 0;
}

/* An event is the time of its recording, in milliseconds. */
int aclrtCreateEvent(double** event) {
    NEED_CONTEXT();
    *event = calloc(1, sizeof(double));
    return 0;
}

int aclrtCreateEventExWithFlag(double** event, uint32_t flag) { return aclrtCreateEvent(event); }
int aclrtSynchronizeEvent(double* event) { return 0; }

int aclrtDestroyEvent(double* event) {
    free(event);
    return 0;
}

int aclrtRecordEvent(double* event, Stream* stream) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *event = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    return 0;
}

int aclrtQueryEventStatus(double* event, int* status) {
    *status = 1;
    return 0;
}

int aclrtEventElapsedTime(float* milliseconds, double* start, double* end) {
    *milliseconds = *end - *start;
    return 0;
}
