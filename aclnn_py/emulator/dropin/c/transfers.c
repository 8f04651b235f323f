/* Copies, fills, and the values that streams write and wait for. */
#include "core.h"

/* Like a chip's, the queue is finite: past this many copies to the host, the oldest arrive. */
#define MAX_UNDELIVERED 1024

/* A graph keeps its bytes, of which Python reads only the first. */
typedef struct {
    enum { COPY, FILL, WRITE, WAIT } action;
    uint32_t comparison;
    void* target;
    const void* source;
    uint64_t count, value;
} Transfer;

/* A transfer with its memory found, and kept until it has run. */
typedef struct {
    Transfer task;
    Location to, from;
    const void* stream;
} Move;

/* A queued copy to pinned memory that nothing has waited for. No two overlap. */
typedef struct Delivery {
    struct Delivery* next;
    const void* stream;
    uint64_t moment;
    char* target;
    size_t count;
    char data[];
} Delivery;

static Delivery* deliveries;

static void deliver(Delivery** link) {
    Delivery* delivery = *link;
    memcpy(delivery->target, delivery->data, delivery->count);
    *link = delivery->next;
    free(delivery);
}

void deliver_after_wait(const void* stream, uint64_t its_own_until, uint64_t any_until) {
    for (Delivery** link = &deliveries; *link;) {
        uint64_t moment = (*link)->moment;
        if (moment <= any_until || ((*link)->stream == stream && moment <= its_own_until)) {
            deliver(link);
        } else {
            link = &(*link)->next;
        }
    }
}

void deliver_to(const char* data, size_t count) {
    for (Delivery** link = &deliveries; *link;) {
        if ((*link)->target < data + count && data < (*link)->target + (*link)->count) {
            deliver(link);
        } else {
            link = &(*link)->next;
        }
    }
}

static bool defer(const Move* move) {
    size_t count = move->task.count;
    Delivery *added = malloc(sizeof *added + count), **link = &deliveries;
    if (!added) return false;
    *added = (Delivery){NULL, move->stream, moment(), move->to.data, count};
    memcpy(added->data, move->from.data, count);
    int waiting = 1;
    for (; *link; link = &(*link)->next) waiting++;
    *link = added;
    if (waiting > MAX_UNDELIVERED) deliver(&deliveries);
    return true;
}

static int find_memory(const char* caller, Move* move) {
    const Transfer* task = &move->task;
    move->from = (Location){.place = ON_DEVICE};
    TRY(locate(caller, "the destination", task->target, task->count, &move->to));
    return task->source ? locate(caller, "the source", task->source, task->count, &move->from) : 0;
}

static bool is_pageable(const Move* move) {
    return move->to.place == PAGEABLE || move->from.place == PAGEABLE;
}

static void for_its_memory(const Move* move, void (*change)(char*)) {
    change(move->to.counted);
    change(move->from.counted);
}

static bool is_skipped(const Move* move) {
    return move->task.action != WAIT && skips_transfer(&move->to, &move->from, move->task.count);
}

/* False from a wait whose value is not there yet. */
static bool act(const Move* move) {
    const Transfer* task = &move->task;
    if (task->action == COPY) memmove(move->to.data, move->from.data, task->count);
    if (task->action == FILL) memset(move->to.data, (int)task->value, task->count);
    if (task->action == WRITE) memcpy(move->to.data, &task->value, task->count);
    if (task->action != WAIT) return true;
    uint64_t found;
    memcpy(&found, move->to.data, sizeof found);
    const bool met[] = {[ACL_STREAM_WAIT_VALUE_GEQ] = found >= task->value,
                        [ACL_STREAM_WAIT_VALUE_EQ] = found == task->value,
                        [ACL_STREAM_WAIT_VALUE_AND] = (found & task->value) != 0,
                        [ACL_STREAM_WAIT_VALUE_NOR] = ~(found | task->value) != 0};
    return met[task->comparison];
}

static bool is_gone(const Location* at, const void* address) {
    return at->place == PINNED && place_of(address) != PINNED;
}

static bool run_queued(void* argument) {
    const Move* move = argument;
    if (!is_gone(&move->to, move->task.target) && !is_gone(&move->from, move->task.source)) {
        deliver_to(move->to.data, move->task.count);
        if (move->from.data) deliver_to(move->from.data, move->task.count);
        bool is_late = move->task.action == COPY && move->to.place == PINNED;
        if (!is_skipped(move) && !(is_late && defer(move)) && !act(move)) return false;
    }
    for_its_memory(move, drop_data);
    return true;
}

/* Also how a graph replays a transfer. It fails if the memory has gone since. */
ACL_API int aclnnPyQueueTransfer(aclrtStream stream, const Transfer* task) {
    LOCKED;
    Stream* queue;
    TRY(find_stream("", stream, &queue));
    Move move = {.task = *task, .stream = queue->handle};
    TRY(find_memory("", &move));
    REQUIRE(!is_pageable(&move), ACL_ERROR_RT_PARAM_INVALID, "its pinned memory was freed");
    for_its_memory(&move, keep_data);
    return queue_task(queue, run_queued, &move, sizeof move);
}

ACL_API const size_t aclnnPyTransferSize = sizeof(Transfer);

static int prepare_direct(const char* caller, bool minds_captures, Move* move) {
    LOCKED;
    Context* context;
    TRY(current_context(caller, &context));
    if (minds_captures) TRY(check_capture_mode(caller, context));
    TRY(find_memory(caller, move));
    for_its_memory(move, keep_data);
    return 0;
}

/* The bytes move without the lock, so that other devices go on meanwhile. */
static int perform(const char* caller, bool minds_captures, Transfer task) {
    Move move = {.task = task};
    TRY(prepare_direct(caller, minds_captures, &move));
    if (!is_skipped(&move)) act(&move);
    note_transfer(&move.to, &move.from, task.count);
    LOCKED;
    for_its_memory(&move, drop_data);
    return 0;
}

static int check_queued(const char* caller, aclrtStream stream, Move* move) {
    LOCKED;
    Stream* queue;
    TRY(find_stream(caller, stream, &queue));
    TRY(find_memory(caller, move));
    if (!is_pageable(move) || !find_detour(CAPTURE, queue->detour)) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                   "a graph capture cannot hold a copy of pageable host memory; pin the memory, "
                   "or copy before the capture begins");
}

static int submit(const char* caller, aclrtStream stream, Transfer task) {
    Move move = {.task = task};
    TRY(aclnnPyCheckStream(caller, stream));
    TRY(check_queued(caller, stream, &move));
    /* Pageable memory is out of a device's reach, so CANN synchronises and copies. */
    if (is_pageable(&move)) {
        Ticket last = last_of_stream(stream);
        TRY(settle_stream(caller, stream, -1));
        return glance(is_finished, last, 0) ? perform(caller, false, task) : 0;
    }
    if (aclnnPyDetourOf(stream, false)) return ask_python("aclnnPyKeepTransfer", stream, &task);
    if (task.action == COPY) note_transfer(&move.to, &move.from, task.count);
    return aclnnPyQueueTransfer(stream, &task);
}

static int check_room(const char* caller, const void* target, size_t limit, size_t count) {
    if (!target) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "the destination is NULL");
    if (count <= limit) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                   "count is %zu, but the destination is said to hold %zu bytes", count, limit);
}

static int check_copy(const char* caller, const Transfer* task, size_t limit, unsigned kind) {
    if (!task->source) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "the source is NULL");
    if (kind > ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) {
        return fail_in(caller, ACL_ERROR_INVALID_PARAM, "the kind is %d; it must be from 0 to 5",
                       (int)kind);
    }
    return check_room(caller, task->target, limit, task->count);
}

/* The addresses decide the direction. Only pageable memory must agree with the kind. */
static int check_direction(const char* caller, const Transfer* task, aclrtMemcpyKind kind) {
    LOCKED;
    Place to = place_of(task->target), from = place_of(task->source);
    if (to != ON_DEVICE && from != ON_DEVICE) {
        return fail_in(caller, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                       "a stream cannot copy from host to host");
    }
    aclrtMemcpyKind opposite =
        to == PAGEABLE ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST;
    bool is_wrong = kind == opposite || kind == ACL_MEMCPY_HOST_TO_HOST;
    if (!is_wrong || (to != PAGEABLE && from != PAGEABLE)) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID, "the kind %d does not fit the addresses",
                   (int)kind);
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
    Transfer task = {.action = COPY, .target = dst, .source = src, .count = count};
    if (!count) return 0;
    TRY(check_copy(__func__, &task, destMax, kind));
    return perform(__func__, true, task);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
    Transfer task = {.action = COPY, .target = dst, .source = src, .count = count};
    if (!count) return 0;
    TRY(check_copy(__func__, &task, destMax, kind));
    TRY(check_direction(__func__, &task, kind));
    return submit(__func__, stream, task);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
    Transfer task = {.action = FILL, .target = devPtr, .count = count, .value = (uint8_t)value};
    if (!count) return 0;
    TRY(check_room(__func__, devPtr, maxCount, count));
    return perform(__func__, true, task);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
    Transfer task = {.action = FILL, .target = devPtr, .count = count, .value = (uint8_t)value};
    if (!count) return 0;
    TRY(check_room(__func__, devPtr, maxCount, count));
    return submit(__func__, stream, task);
}

static int check_value(const char* caller, const void* address, uint32_t flag, uint32_t last_flag) {
    LOCKED;
    if (!address) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "devAddr is NULL");
    if (flag <= last_flag && place_of(address) == ON_DEVICE) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                   "devAddr must be device memory, and the flag at most %u", last_flag);
}

aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
    TRY(check_value(__func__, devAddr, flag, 0));
    return submit(__func__, stream, (Transfer){WRITE, flag, devAddr, NULL, sizeof value, value});
}

aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
    TRY(check_value(__func__, devAddr, flag, ACL_STREAM_WAIT_VALUE_NOR));
    return submit(__func__, stream, (Transfer){WAIT, flag, devAddr, NULL, sizeof value, value});
}
