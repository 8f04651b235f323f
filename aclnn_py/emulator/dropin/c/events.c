/* Events. They order the backlog and copies to the host, and draw streams into a capture. */
#include "core.h"

#define DEVICE_SYNC 0x4U
#define DEFAULT_FLAGS (ACL_EVENT_CAPTURE_STREAM_PROGRESS | DEVICE_SYNC | ACL_EVENT_TIME_LINE)
#define WAITABLE (ACL_EVENT_SYNC | DEVICE_SYNC | ACL_EVENT_EXTERNAL)
#define COMBINABLE (ACL_EVENT_SYNC | DEFAULT_FLAGS)
#define UNSUPPORTED ACL_ERROR_RT_FEATURE_NOT_SUPPORT

typedef struct {
    void* context;
    uint32_t flags;
    bool is_ex; /* From aclrtCreateEventExWithFlag. */
    bool is_recorded; /* Outside a capture. */
    /* Of its last recording, as in Stream. */
    void *stream, *detour;
    Ticket after;
    uint64_t moment, follows, tasks;
} Event;

static int find_event(const char* caller, const void* handle, Event** event) {
    *event = find_object(EVENT, handle);
    if (*event) return 0;
    if (!handle) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "event is NULL");
    return fail_in(caller, ACL_ERROR_RT_INVALID_HANDLE, "the event was destroyed, or is not one");
}

/* For the host's questions about an event. */
static int find_uncaptured(const char* caller, const void* handle, Event** event) {
    TRY(find_event(caller, handle, event));
    if (!find_detour(CAPTURE, (*event)->detour)) return 0;
    return fail_in(caller, ACL_ERROR_RT_EVENT_CAPTURED,
                   "the event was recorded in a graph capture, where nothing runs, so the host "
                   "cannot wait for it, query it or time it");
}

static int create_event(const char* caller, aclrtEvent* event, uint32_t flags, bool is_ex) {
    LOCKED;
    if (!event) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "event is NULL");
    if (is_ex ? flags == ACL_EVENT_IPC
              : flags == ACL_EVENT_EXTERNAL || flags == ACL_EVENT_DEVICE_USE_ONLY) {
        return fail_in(caller, UNSUPPORTED,
                       "events that processes share, or that reach into a graph, are not "
                       "emulated; for a graph, use aclrtValueWait and aclrtValueWrite");
    }
    if (!flags || flags & ~COMBINABLE) {
        return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID, "the flags %#x are not valid", flags);
    }
    Context* context;
    TRY(current_context(caller, &context));
    Event* created = new_object(EVENT, sizeof(Event), event);
    if (!created) return fail_in(caller, ACL_ERROR_BAD_ALLOC, "the host is out of memory");
    *created = (Event){.context = context->handle, .flags = flags, .is_ex = is_ex};
    return 0;
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
    return create_event(__func__, event, flag, true);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
    return create_event(__func__, event, flag, false);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
    return create_event(__func__, event, DEFAULT_FLAGS, false);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    LOCKED;
    Event* found;
    TRY(find_event(__func__, event, &found));
    delete_object(event);
    return 0;
}

static int find_both(const char* caller, aclrtEvent event, aclrtStream stream, Event** found,
                     Stream** queue) {
    TRY(find_event(caller, event, found));
    TRY(find_stream(caller, stream, queue));
    if ((*found)->is_ex || !find_detour(CAPTURE, (*queue)->detour)) return 0;
    return fail_in(caller, UNSUPPORTED, "a capture needs events from aclrtCreateEventExWithFlag");
}

static bool stamp(void* handle) {
    Event* event = find_object(EVENT, *(void**)handle);
    const Stream* stream = event ? find_object(STREAM, event->stream) : NULL;
    if (event) event->moment = moment();
    if (stream) event->follows = stream->follows;
    return true;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    LOCKED;
    Event* found;
    Stream* queue;
    TRY(find_both(__func__, event, stream, &found, &queue));
    bool is_captured = find_detour(CAPTURE, queue->detour);
    /* CANN leaves an event that only keeps time out of the graph. */
    if (is_captured && !(found->flags & WAITABLE)) return 0;
    found->stream = queue->handle;
    found->detour = queue->detour;
    if (is_captured) {
        found->tasks = ++queue->tasks;
        queue->rejoined = false;
        return 0;
    }
    TRY(queue_task(queue, stamp, &event, sizeof event));
    found->is_recorded = true;
    found->after = queue->last;
    return 0;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    LOCKED;
    Event* found;
    Stream* queue;
    TRY(find_both(__func__, event, stream, &found, &queue));
    REQUIRE(!found->is_ex && found->flags & WAITABLE, UNSUPPORTED,
            "an event from aclrtCreateEventExWithFlag, or one that no stream can wait for, needs "
            "no reset");
    return 0;
}

/* A stream that waits for a captured event becomes a part of that capture. */
static int join_capture(const char* caller, const Event* event, Stream* queue) {
    if (((Context*)find_object(CONTEXT, queue->context))->default_stream == queue->handle) {
        return fail_in(caller, ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT,
                       "the default stream cannot wait for an event of a graph capture");
    }
    if (queue->detour && queue->detour != event->detour) {
        find_detour(CAPTURE, event->detour)->invalidated = true;
        return fail_in(caller, ACL_ERROR_STREAM_CAPTURE_CONFLICT,
                       "the event is in a graph capture, and the stream is busy with another");
    }
    Stream* source = find_object(STREAM, event->stream);
    if (source && source->tasks == event->tasks) source->rejoined = true;
    queue->detour = event->detour;
    queue->tasks++;
    queue->rejoined = false;
    return 0;
}

static bool follow_all(void* handle) {
    Stream* stream = find_object(STREAM, *(void**)handle);
    if (stream) stream->follows = moment();
    return true;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    LOCKED;
    Event* found;
    Stream* queue;
    TRY(find_both(__func__, event, stream, &found, &queue));
    REQUIRE(found->flags & WAITABLE, UNSUPPORTED, "the event was made without ACL_EVENT_SYNC");
    if (find_detour(CAPTURE, found->detour)) return join_capture(__func__, found, queue);
    REQUIRE(!found->is_recorded || !find_detour(CAPTURE, queue->detour),
            ACL_ERROR_RT_CAPTURE_DEPENDENCY,
            "a stream in a graph capture cannot wait for an event that was recorded outside it. "
            "Wait before the capture begins, or use torch.npu.ExternalEvent");
    if (!is_finished(found->after)) {
        TRY(queue_wait(queue, found->after));
        return queue_task(queue, follow_all, &queue->handle, sizeof queue->handle);
    }
    uint64_t until = found->stream == queue->handle ? 0 : found->moment;
    if (until > queue->follows) queue->follows = until;
    return 0;
}

/* Whether the event is reached, which the host then knows. This reads no stream's fault. */
static int ask_about(const char* caller, aclrtEvent event, bool* reached, Event* copy) {
    LOCKED;
    Event* found;
    TRY(find_uncaptured(caller, event, &found));
    TRY(check_stopped(caller, found->context));
    *copy = *found;
    *reached = is_finished(found->after);
    if (*reached) deliver_after_wait(found->stream, found->moment, found->follows);
    return 0;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    NOT_NULL(status);
    Event found;
    bool reached;
    TRY(ask_about(__func__, event, &reached, &found));
    *status = reached && (found.is_recorded || found.is_ex) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                            : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    return 0;
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
    NOT_NULL(status);
    Event found;
    bool reached;
    TRY(ask_about(__func__, event, &reached, &found));
    *status = reached ? ACL_EVENT_WAIT_STATUS_COMPLETE : ACL_EVENT_WAIT_STATUS_NOT_READY;
    return 0;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    Event found;
    bool reached;
    TRY(ask_about(__func__, event, &reached, &found));
    if (reached) return 0;
    TRY(await_ticket(__func__, found.after, -1));
    return ask_about(__func__, event, &reached, &found);
}

static int time_of(const char* caller, aclrtEvent event, uint64_t* nanoseconds) {
    LOCKED;
    Event* found;
    TRY(find_uncaptured(caller, event, &found));
    if (!found->is_recorded) {
        return fail_in(caller, ACL_ERROR_RT_INTERNAL_ERROR, "the event was never recorded");
    }
    if (!(found->flags & ACL_EVENT_TIME_LINE) || !is_finished(found->after)) {
        return fail_in(caller, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                       "the event has no time: it needs ACL_EVENT_TIME_LINE, and must be reached");
    }
    *nanoseconds = found->moment;
    return 0;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
    NOT_NULL(ms && startEvent && endEvent);
    uint64_t start = 0, end = 0;
    TRY(time_of(__func__, startEvent, &start));
    TRY(time_of(__func__, endEvent, &end));
    *ms = (float)((double)(int64_t)(end - start) / 1e6);
    return 0;
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
    NOT_NULL(timestamp);
    TRY(time_of(__func__, event, timestamp));
    *timestamp /= 1000;
    return 0;
}
