/* Streams whose work is not run, but goes to capture.py: in a capture, or an update of one.
 *
 * Only what torch_npu asks under its locks is here: which streams and events take part.
 */
#include "core.h"

#include <pthread.h>

static _Thread_local aclmdlRICaptureMode thread_mode;
static uint32_t last_id;
static int open_detours;

Detour* find_detour(DetourKind kind, const void* handle) {
    Detour* detour = find_object(DETOUR, handle);
    return detour && detour->kind == kind ? detour : NULL;
}

ACL_API void* aclnnPyOpenDetour(aclrtStream stream, DetourKind kind, aclmdlRICaptureMode mode) {
    LOCKED;
    Stream* origin;
    void* handle = NULL;
    if (find_any_stream(__func__, stream, &origin)) return NULL;
    Detour* detour = new_object(DETOUR, sizeof *detour, &handle);
    if (!detour) return NULL;
    *detour = (Detour){.kind = kind,
                       .context = origin->context,
                       .origin = origin->handle,
                       .id = ++last_id,
                       .mode = mode,
                       .thread = (uintptr_t)pthread_self()};
    open_detours++;
    return origin->detour = handle;
}

void* aclnnPyDetourOf(aclrtStream stream, bool adds_task) {
    LOCKED;
    Stream* found;
    if (!open_detours || find_any_stream(__func__, stream, &found)) return NULL;
    found->tasks += adds_task;
    found->rejoined &= !adds_task;
    return found->detour;
}

/* A capture that is kept, and turns out whole, lives on as a graph under the same handle. */
ACL_API int aclnnPyCloseDetour(void* handle, bool keeps) {
    LOCKED;
    Detour* detour = find_object(DETOUR, handle);
    int status = detour->invalidated ? ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED : 0;
    for (void* each = NULL; (each = next_handle(STREAM, each));) {
        Stream* stream = find_object(STREAM, each);
        if (stream->detour != handle) continue;
        stream->detour = NULL;
        bool is_loose = each != detour->origin && !stream->rejoined;
        if (is_loose && !status) status = ACL_ERROR_RT_STREAM_UNJOINED;
    }
    detour->kind = GRAPH;
    if (status || !keeps) delete_object(handle);
    open_detours--;
    return status;
}

int refuse_in_capture(const char* caller, const Stream* stream) {
    if (!find_detour(CAPTURE, stream->detour)) return 0;
    return fail_in(caller, ACL_ERROR_RT_STREAM_CAPTURED,
                   "the stream is in a graph capture, where nothing runs, so it cannot be waited "
                   "for, queried or destroyed. Move what reads a result (.item(), .cpu(), print, "
                   "an `if` on a tensor) out of the capture");
}

int check_capture_mode(const char* caller, const Context* context) {
    if (!open_detours || thread_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return 0;
    for (void* each = NULL; (each = next_handle(DETOUR, each));) {
        const Detour* capture = find_detour(CAPTURE, each);
        if (!capture || capture->context != context->handle) continue;
        bool binds = capture->thread == (uintptr_t)pthread_self()
                         ? capture->mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED
                         : capture->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL &&
                               thread_mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
        if (!binds) continue;
        return fail_in(caller, ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
                       "a synchronous copy or fill is illegal during a graph capture, as a replay "
                       "would not repeat it. Move tensors between host and device (.npu(), .cpu(), "
                       "torch.tensor) outside the capture, or use pinned memory and non_blocking");
    }
    return 0;
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
    NOT_NULL(mode);
    aclmdlRICaptureMode wanted = *mode;
    REQUIRE((unsigned)wanted <= ACL_MODEL_RI_CAPTURE_MODE_RELAXED, ACL_ERROR_RT_PARAM_INVALID,
            "mode %d is unknown", (int)wanted);
    *mode = thread_mode;
    thread_mode = wanted;
    return 0;
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* modelRI) {
    LOCKED;
    NOT_NULL(stream);
    NOT_NULL(status || modelRI);
    const Stream* found = find_object(STREAM, stream);
    REQUIRE(found, ACL_ERROR_RT_INVALID_HANDLE, "the stream was destroyed, or is not one");
    const Detour* capture = find_detour(CAPTURE, found->detour);
    if (modelRI) *modelRI = capture ? found->detour : NULL;
    if (status) {
        *status = !capture               ? ACL_MODEL_RI_CAPTURE_STATUS_NONE
                  : capture->invalidated ? ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED
                                         : ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
    }
    return 0;
}

static int find_graph(const char* caller, const void* handle, Detour** graph) {
    if (!handle) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "modelRI is NULL");
    if ((*graph = find_object(DETOUR, handle))) return 0;
    return fail_in(caller, ACL_ERROR_RT_INVALID_HANDLE, "the graph was destroyed, or is not one");
}

aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t* modelRIId) {
    LOCKED;
    NOT_NULL(modelRIId);
    Detour* graph;
    TRY(find_graph(__func__, modelRI, &graph));
    *modelRIId = graph->id;
    return 0;
}

/* Destructors call this, also when Python has shut down. capture.py drops the tasks later. */
aclError aclmdlRIDestroy(aclmdlRI modelRI) {
    LOCKED;
    Detour* graph;
    TRY(find_graph(__func__, modelRI, &graph));
    REQUIRE(graph->kind == GRAPH, ACL_ERROR_RT_MODEL_CAPTURED, "its capture has not ended");
    delete_object(modelRI);
    return 0;
}
