/* HCCL. torch_npu makes the calls here under its locks, so they do not enter Python. */
#include "core.h"

#include <pthread.h>
#include <unistd.h>

#include "hccl/hccl.h"

/* How many of HcclCommConfig's options are known. */
#define KNOWN_OPTIONS 12
#define SILENCE_SECONDS 10

typedef struct {
    uint32_t rank, size;
    char name[COMM_NAME_MAX_LENGTH];
    HcclResult failure;
    char failure_text[MESSAGE_SIZE];
    bool closing;
    pid_t process;
    time_t last_watched;
} Communicator;

static int32_t deterministic;
static pthread_key_t watched;

static int find_communicator(const char* caller, HcclComm comm, Communicator** found) {
    if (!comm) return fail_in(caller, HCCL_E_PTR, "comm is NULL");
    *found = find_object(COMMUNICATOR, comm);
    if (*found && !(*found)->closing) return 0;
    return fail_in(caller, HCCL_E_PARA, "comm was destroyed, or is not a communicator");
}

#define ANSWERING(pointer)                          \
    LOCKED;                                         \
    Communicator* found;                            \
    TRY(find_communicator(__func__, comm, &found)); \
    REQUIRE(pointer, HCCL_E_PTR, #pointer " is NULL")

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
    ANSWERING(rank);
    *rank = found->rank;
    return HCCL_SUCCESS;
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
    ANSWERING(rankSize);
    *rankSize = found->size;
    return HCCL_SUCCESS;
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
    ANSWERING(commName);
    strcpy(commName, found->name);
    return HCCL_SUCCESS;
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
    ANSWERING(asyncError);
    *asyncError = found->failure;
    if (found->failure) aclnnPySetError(found->failure_text);
    return HCCL_SUCCESS;
}

uint32_t HcclGetCommConfigCapability(void) { return KNOWN_OPTIONS; }

/* Only kept: results here are the same in every run anyway. */
HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue) {
    LOCKED;
    REQUIRE(config == HCCL_DETERMINISTIC, HCCL_E_PARA, "config %d is unknown", (int)config);
    REQUIRE(configValue.value >= 0 && configValue.value <= 2, HCCL_E_PARA,
            "the value is %d; it must be from 0 to 2", configValue.value);
    deterministic = configValue.value;
    return HCCL_SUCCESS;
}

HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue) {
    LOCKED;
    REQUIRE(configValue, HCCL_E_PTR, "configValue is NULL");
    REQUIRE(config == HCCL_DETERMINISTIC, HCCL_E_PARA, "config %d is unknown", (int)config);
    configValue->value = deterministic;
    return HCCL_SUCCESS;
}

const char* HcclGetErrorString(HcclResult code) {
    static const char* const texts[HCCL_E_RESERVED] = {
        [HCCL_SUCCESS] = "no error",
        [HCCL_E_PARA] = "an argument is wrong, or the ranks disagree",
        [HCCL_E_PTR] = "a pointer is NULL",
        [HCCL_E_INTERNAL] = "an internal error",
        [HCCL_E_NOT_SUPPORT] = "not supported",
        [HCCL_E_TIMEOUT] = "a rank did not come in time",
        [HCCL_E_TCP_CONNECT] = "the root rank cannot be reached",
        [HCCL_E_RUNTIME] = "a call of the runtime failed",
        [HCCL_E_REMOTE] = "another rank has failed",
    };
    return (unsigned)code < HCCL_E_RESERVED && texts[code] ? texts[code] : "unknown error";
}

static bool is_closing(uint64_t comm) {
    const Communicator* found = find_object(COMMUNICATOR, (void*)comm);
    return !found || found->closing;
}

/* The watch may be kept from the GIL by a thread that waits for one of our caller's locks. */
static bool is_closed_or_unwatched(uint64_t comm) {
    const Communicator* found = find_object(COMMUNICATOR, (void*)comm);
    return !found || found->process != getpid() || time(NULL) > found->last_watched + SILENCE_SECONDS;
}

/* The communicator's watch, in communicator.py, ends its threads and connections. */
HcclResult HcclCommDestroy(HcclComm comm) {
    {
        LOCKED;
        Communicator* found;
        TRY(find_communicator(__func__, comm, &found));
        found->closing = true;
        found->last_watched = time(NULL);
        announce_change();
    }
    wait_until(is_closed_or_unwatched, (uintptr_t)comm);
    return HCCL_SUCCESS;
}

ACL_API void* aclnnPyNewCommunicator(const char* name, uint32_t rank, uint32_t size) {
    LOCKED;
    void* comm = NULL;
    Communicator* created = new_object(COMMUNICATOR, sizeof(Communicator), &comm);
    if (!created) return NULL;
    *created = (Communicator){.rank = rank, .size = size, .process = getpid()};
    snprintf(created->name, sizeof created->name, "%s", name);
    return comm;
}

ACL_API void aclnnPyFailCommunicator(HcclComm comm, int status, const char* text) {
    LOCKED;
    Communicator* found = find_object(COMMUNICATOR, comm);
    if (!found) return;
    found->failure = (HcclResult)status;
    snprintf(found->failure_text, sizeof found->failure_text, "%s", text);
}

ACL_API bool aclnnPyAwaitClosing(HcclComm comm, int milliseconds) {
    bool closing = glance(is_closing, (uintptr_t)comm, milliseconds);
    LOCKED;
    Communicator* found = find_object(COMMUNICATOR, comm);
    if (found) found->last_watched = time(NULL);
    return closing;
}

static void forget(HcclComm comm) {
    LOCKED;
    if (find_object(COMMUNICATOR, comm)) delete_object(comm);
    announce_change();
}

__attribute__((constructor)) static void create_key(void) { pthread_key_create(&watched, forget); }

/* It takes effect when this thread has ended, so that HcclCommDestroy leaves none behind. */
ACL_API void aclnnPyForgetCommunicator(HcclComm comm) { pthread_setspecific(watched, comm); }
