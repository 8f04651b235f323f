/* Streams and events. A stream keeps a fault for the next wait, and its place in the backlog. */
#include "core.h"

#include <time.h>

#define MAX_STREAMS 1984
#define EVENT_IPC 0x40U

typedef struct {
    uint32_t flags;
    const void* stream; /* Where it was last recorded; NULL if never. */
    uint64_t nanoseconds;
    Ticket after;
} Event;

static int streams_on[MAX_DEVICES];
static int last_stream_id;

int create_stream(const char* caller, const Context* context, void** handle) {
    if (streams_on[context->device] >= MAX_STREAMS) {
        return fail_in(caller, ACL_ERROR_RT_NO_STREAM_RESOURCE, "a device has at most %d streams",
                       MAX_STREAMS);
    }
    Stream* stream = new_object(STREAM, sizeof(Stream), handle);
    if (!stream) return fail_in(caller, ACL_ERROR_BAD_ALLOC, "the host is out of memory");
    stream->handle = *handle;
    stream->context = context->handle;
    stream->device = context->device;
    stream->id = ++last_stream_id;
    streams_on[context->device]++;
    return 0;
}

static void destroy_stream(const void* handle) {
    streams_on[((Stream*)find_object(STREAM, handle))->device]--;
    delete_object(handle);
}

void destroy_streams_of(const Context* context) {
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        if (((Stream*)find_object(STREAM, each))->context == context->handle) destroy_stream(each);
    }
}

/* Waiting for a stream, unlike queueing on it, works from any context. */
static int find_any_stream(const char* caller, const void* handle, Stream** stream) {
    Context* context;
    TRY(current_context(caller, &context));
    *stream = find_object(STREAM, handle ? handle : context->default_stream);
    if (*stream) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID, "the stream was destroyed, or is not one");
}

int find_stream(const char* caller, const void* handle, Stream** stream) {
    Context* context;
    TRY(current_context(caller, &context));
    TRY(find_any_stream(caller, handle, stream));
    if ((*stream)->context == context->handle) return 0;
    return fail_in(caller, ACL_ERROR_RT_STREAM_CONTEXT,
                   "the stream belongs to another context (on device %d) than this thread's (on "
                   "device %d)",
                   (*stream)->device, context->device);
}

static int take_fault(Stream* stream) {
    int status = stream->fault;
    if (status) aclnnPySetError(stream->fault_text);
    stream->fault = 0;
    return status;
}

int aclnnPyCheckStream(const char* caller, aclrtStream stream) {
    LOCKED;
    Stream* found;
    return find_stream(caller, stream, &found);
}

/* Keeps a kernel's failure for the next wait, which is where a chip reports it. */
void keep_fault(Stream* stream, int status, const char* text) {
    if (stream->fault) return;
    stream->fault = status;
    snprintf(stream->fault_text, sizeof stream->fault_text, "%s", text);
}

ACL_API void aclnnPyFault(aclrtStream stream, int status, const char* text) {
    LOCKED;
    Stream* found;
    if (!find_any_stream(__func__, stream, &found)) keep_fault(found, status, text);
}

/* These give 0 for a wrong handle, which their callers then report. */
static Ticket last_of_stream(const void* handle) {
    LOCKED;
    Stream* found;
    return find_any_stream("", handle, &found) ? 0 : found->last;
}

static Ticket last_before_event(const void* handle) {
    LOCKED;
    const Event* found = find_object(EVENT, handle);
    return found ? found->after : 0;
}

static bool has_no_backlog(uint64_t context) {
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        const Stream* stream = find_object(STREAM, each);
        if (stream->context == (void*)context && !is_finished(stream->last)) return false;
    }
    return true;
}

static bool drain_context(void) {
    uintptr_t handle;
    {
        LOCKED;
        Context* context;
        handle = current_context("", &context) ? 0 : (uintptr_t)context->handle;
    }
    return wait_until(has_no_backlog, handle);
}

bool aclnnPyDrainStream(const void* handle) { return wait_for(last_of_stream(handle)); }

aclError aclrtCreateStream(aclrtStream* stream) {
    LOCKED;
    NOT_NULL(stream);
    Context* context;
    TRY(current_context(__func__, &context));
    return create_stream(__func__, context, stream);
}

ACL_API aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority,
                                             uint32_t flag) {
    (void)priority, (void)flag; /* Both tune a queue. */
    return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
    LOCKED;
    NOT_NULL(stream);
    Stream* found;
    TRY(find_stream(__func__, stream, &found));
    destroy_stream(stream);
    return 0;
}

ACL_API aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
    aclnnPyDrainStream(stream);
    LOCKED;
    Stream* found;
    TRY(find_any_stream(__func__, stream, &found));
    return take_fault(found);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
    REQUIRE(timeout >= -1, ACL_ERROR_RT_PARAM_INVALID, "timeout is %d; it must be -1 or more",
            timeout);
    REQUIRE(timeout < 1 || wait_at_most(last_of_stream(stream), timeout),
            ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "a collective has not ended within %d ms", timeout);
    return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice(void) {
    drain_context();
    LOCKED;
    Context* context;
    TRY(current_context(__func__, &context));
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        Stream* stream = find_object(STREAM, each);
        if (stream->context == context->handle) TRY(take_fault(stream));
    }
    return 0;
}

ACL_API aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
    (void)timeout;
    return aclrtSynchronizeDevice();
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    LOCKED;
    NOT_NULL(status);
    Stream* found;
    TRY(find_any_stream(__func__, stream, &found));
    *status = is_finished(found->last) ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    return 0;
}

ACL_API aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
    LOCKED;
    NOT_NULL(streamId);
    Stream* found;
    TRY(find_any_stream(__func__, stream, &found));
    *streamId = found->id;
    return 0;
}

static int find_event(const char* caller, const void* handle, Event** event) {
    *event = find_object(EVENT, handle);
    if (*event) return 0;
    if (!handle) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "event is NULL");
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID, "the event was destroyed, or is not one");
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
    LOCKED;
    NOT_NULL(event);
    REQUIRE(!(flag & EVENT_IPC), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "events that processes share are not emulated");
    Context* context;
    TRY(current_context(__func__, &context));
    Event* created = new_object(EVENT, sizeof(Event), event);
    REQUIRE(created, ACL_ERROR_BAD_ALLOC, "the host is out of memory");
    created->flags = flag;
    return 0;
}

ACL_API aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
    return aclrtCreateEventExWithFlag(event, flag | ACL_EVENT_SYNC);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
    return aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    LOCKED;
    Event* found;
    TRY(find_event(__func__, event, &found));
    delete_object(event);
    return 0;
}

static void stamp(void* handle) {
    Event* event = find_object(EVENT, *(void**)handle);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (event) event->nanoseconds = (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    LOCKED;
    Event* found;
    Stream* queue;
    TRY(find_event(__func__, event, &found));
    TRY(find_stream(__func__, stream, &queue));
    TRY(queue_task(queue, stamp, &event, sizeof event));
    found->stream = queue->handle;
    found->after = queue->last;
    return 0;
}

ACL_API aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    TRY(aclnnPyCheckStream(__func__, stream));
    LOCKED;
    Event* found;
    return find_event(__func__, event, &found);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    LOCKED;
    Stream* queue;
    TRY(find_stream(__func__, stream, &queue));
    Event* found;
    TRY(find_event(__func__, event, &found));
    REQUIRE(found->flags & ACL_EVENT_SYNC, ACL_ERROR_RT_PARAM_INVALID,
            "the event was made without ACL_EVENT_SYNC");
    return queue_wait(queue, found->after);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    LOCKED;
    NOT_NULL(status);
    Event* found;
    TRY(find_event(__func__, event, &found));
    *status = is_finished(found->after) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                        : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    return 0;
}

ACL_API aclError aclrtQueryEventWaitStatus(aclrtEvent event, int* status) {
    LOCKED;
    NOT_NULL(status);
    Event* found;
    TRY(find_event(__func__, event, &found));
    *status = 0; /* ACL_EVENT_WAIT_STATUS_COMPLETE */
    return 0;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    wait_for(last_before_event(event));
    LOCKED;
    Event* found;
    TRY(find_event(__func__, event, &found));
    Stream* stream = find_object(STREAM, found->stream);
    return stream ? take_fault(stream) : 0;
}

static int time_of(const char* caller, aclrtEvent event, uint64_t* nanoseconds) {
    wait_for(last_before_event(event));
    LOCKED;
    Event* found;
    TRY(find_event(caller, event, &found));
    if (!found->stream || !(found->flags & ACL_EVENT_TIME_LINE)) {
        return fail_in(caller, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "the event has no time: %s",
                       found->stream ? "create it with ACL_EVENT_TIME_LINE" : "record it first");
    }
    *nanoseconds = found->nanoseconds;
    return 0;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
    NOT_NULL(ms);
    uint64_t start = 0, end = 0;
    TRY(time_of(__func__, startEvent, &start));
    TRY(time_of(__func__, endEvent, &end));
    *ms = (float)((double)(int64_t)(end - start) / 1e6);
    return 0;
}

ACL_API aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
    NOT_NULL(timestamp);
    TRY(time_of(__func__, event, timestamp));
    *timestamp /= 1000;
    return 0;
}
