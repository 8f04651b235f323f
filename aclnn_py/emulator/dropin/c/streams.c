/* Streams, and the faults that waits find. */
#include "core.h"

#define MAX_STREAMS 1984

static int streams_on[MAX_DEVICES];
static int last_stream_id;
static int unread_faults;

uint64_t moment(void) {
    static uint64_t last;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t nanoseconds = (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
    return last = nanoseconds > last ? nanoseconds : last + 1;
}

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

static void clear_fault(Stream* stream) {
    unread_faults -= stream->fault.status != 0;
    stream->fault.status = 0;
}

static void destroy_stream(const void* handle) {
    Stream* stream = find_object(STREAM, handle);
    deliver_after_wait(handle, UINT64_MAX, stream->follows);
    clear_fault(stream);
    streams_on[stream->device]--;
    delete_object(handle);
}

void destroy_streams_of(const Context* context) {
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        if (((Stream*)find_object(STREAM, each))->context == context->handle) destroy_stream(each);
    }
}

int find_any_stream(const char* caller, const void* handle, Stream** stream) {
    *stream = find_object(STREAM, handle);
    if (handle && !*stream) {
        return fail_in(caller, ACL_ERROR_RT_INVALID_HANDLE,
                       "the stream was destroyed, or is not one");
    }
    Context* context;
    TRY(current_context(caller, &context));
    if (!handle) *stream = find_object(STREAM, context->default_stream);
    return 0;
}

int find_stream(const char* caller, const void* handle, Stream** stream) {
    Context* context;
    TRY(find_any_stream(caller, handle, stream));
    TRY(current_context(caller, &context));
    if ((*stream)->context == context->handle) return 0;
    return fail_in(caller, ACL_ERROR_RT_STREAM_CONTEXT,
                   "the stream belongs to another context (on device %d) than this thread's (on "
                   "device %d)",
                   (*stream)->device, context->device);
}

static int report_stop(const char* caller, const Context* context) {
    if (!context->failure.status) return 0;
    return fail_in(caller, context->failure.status,
                   "device %d was stopped by a fault in %s\nAs on a chip, all later work on it "
                   "fails too, since the program asked for ACL_STOP_ON_FAILURE (torch_npu always "
                   "does). Mend that call; only a new process cures this",
                   context->device, context->failure.text);
}

int check_stopped(const char* caller, const void* handle) {
    Context* context = find_object(CONTEXT, handle);
    if (!context || !context->stops_on_failure) return 0;
    for (void* each = NULL; unread_faults && (each = next_handle(STREAM, each));) {
        Stream* stream = find_object(STREAM, each);
        if (stream->context != handle) continue;
        if (!context->failure.status) context->failure = stream->fault;
        clear_fault(stream);
    }
    return report_stop(caller, context);
}

int aclnnPyCheckStream(const char* caller, aclrtStream stream) {
    LOCKED;
    Stream* found;
    TRY(find_stream(caller, stream, &found));
    return report_stop(caller, find_object(CONTEXT, found->context));
}

/* Keeps a kernel's failure for the next wait, which is where a chip reports it. */
void keep_fault(Stream* stream, int status, const char* text) {
    if (stream->fault.status) return;
    stream->fault.status = status;
    snprintf(stream->fault.text, sizeof stream->fault.text, "%s", text);
    unread_faults++;
}

ACL_API void aclnnPyFault(aclrtStream stream, int status, const char* text) {
    LOCKED;
    Stream* found;
    if (!find_any_stream(__func__, stream, &found)) keep_fault(found, status, text);
}

Ticket last_of_stream(const void* handle) {
    LOCKED;
    Stream* found;
    return find_any_stream("", handle, &found) ? 0 : found->last;
}

/* For a harness that runs many tests in one process. No chip can do this. */
ACL_API void aclnnPyForgetFaults(void) {
    LOCKED;
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        Stream* stream = find_object(STREAM, each);
        clear_fault(stream);
        ((Context*)find_object(CONTEXT, stream->context))->failure.status = 0;
    }
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
    LOCKED;
    Stream* found;
    TRY(find_stream(__func__, stream, &found));
    bool stops = mode & ACL_STOP_ON_FAILURE;
    REQUIRE(stops || !found->stops_on_failure, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "a stream cannot go back from ACL_STOP_ON_FAILURE");
    found->stops_on_failure = stops;
    /* As in CANN, one stream's mode becomes that of its whole context. */
    ((Context*)find_object(CONTEXT, found->context))->stops_on_failure |= stops;
    return 0;
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType,
                                 aclrtStreamAttrValue* value) {
    NOT_NULL(value);
    if (stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE) {
        return aclrtSetStreamFailureMode(stream, value->failureMode);
    }
    /* The others tune a queue or label its work for the profiler. */
    REQUIRE(stmAttrType > ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK &&
                stmAttrType <= ACL_STREAM_ATTR_PRIORITY,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "attribute %d is not emulated", (int)stmAttrType);
    LOCKED;
    Stream* found;
    return find_any_stream(__func__, stream, &found);
}

aclError aclrtCreateStream(aclrtStream* stream) {
    LOCKED;
    NOT_NULL(stream);
    Context* context;
    TRY(current_context(__func__, &context));
    return create_stream(__func__, context, stream);
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
    (void)priority, (void)flag; /* Both tune a queue. */
    return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
    LOCKED;
    NOT_NULL(stream);
    Stream* found;
    TRY(find_stream(__func__, stream, &found));
    TRY(refuse_in_capture(__func__, found));
    destroy_stream(stream);
    return 0;
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

/* The host has learnt that the stream's work is done. */
static int finish(const char* caller, const Stream* stream) {
    TRY(check_stopped(caller, stream->context));
    deliver_after_wait(stream->handle, UINT64_MAX, stream->follows);
    return 0;
}

static int check_timeout(const char* caller, int timeout) {
    if (timeout == -1 || timeout > 0) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID, "timeout is %d; it must be -1 or positive",
                   timeout);
}

static int read_fault(const char* caller, aclrtStream stream) {
    LOCKED;
    Stream* found;
    TRY(find_any_stream(caller, stream, &found));
    TRY(refuse_in_capture(caller, found));
    TRY(finish(caller, found));
    int status = found->fault.status;
    if (status) aclnnPySetError(found->fault.text);
    clear_fault(found);
    return status;
}

int settle_stream(const char* caller, aclrtStream stream, int timeout) {
    TRY(check_timeout(caller, timeout));
    TRY(await_ticket(caller, last_of_stream(stream), timeout));
    return read_fault(caller, stream);
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return settle_stream(__func__, stream, -1); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
    return settle_stream(__func__, stream, timeout);
}

static int list_streams(const char* caller, void** streams, int* count) {
    LOCKED;
    Context* context;
    TRY(current_context(caller, &context));
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        const Stream* stream = find_object(STREAM, each);
        if (stream->context != context->handle) continue;
        TRY(refuse_in_capture(caller, stream));
        streams[(*count)++] = each;
    }
    return 0;
}

/* Every stream's fault is read, and the first one is reported. */
static int settle_device(const char* caller, int timeout) {
    void* streams[MAX_STREAMS];
    char text[MESSAGE_SIZE];
    int count = 0, first = 0;
    TRY(check_timeout(caller, timeout));
    TRY(list_streams(caller, streams, &count));
    for (int at = 0; at < count; at++) {
        Ticket last = last_of_stream(streams[at]);
        TRY(await_ticket(caller, last, timeout));
        if (!glance(is_finished, last, 0)) return 0; /* Ctrl-C */
    }
    for (int at = 0; at < count; at++) {
        int status = read_fault(caller, streams[at]);
        /* Another thread may have destroyed a stream meanwhile. */
        if (first || !status || status == ACL_ERROR_RT_INVALID_HANDLE) continue;
        first = status;
        strcpy(text, peek_error());
    }
    if (first) aclnnPySetError(text);
    return first;
}

aclError aclrtSynchronizeDevice(void) { return settle_device(__func__, -1); }

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
    return settle_device(__func__, timeout);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
    LOCKED;
    NOT_NULL(status);
    Stream* found;
    TRY(find_any_stream(__func__, stream, &found));
    TRY(refuse_in_capture(__func__, found));
    bool is_held = !is_finished(found->last);
    if (!is_held) TRY(finish(__func__, found));
    *status = is_held ? ACL_STREAM_STATUS_NOT_READY : ACL_STREAM_STATUS_COMPLETE;
    return 0;
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
    LOCKED;
    NOT_NULL(streamId);
    Stream* found;
    TRY(find_any_stream(__func__, stream, &found));
    *streamId = found->id;
    return 0;
}
