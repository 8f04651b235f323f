/* Initialisation, devices and contexts. */
#include "core.h"

#include <ctype.h>

#define INVALID_FILE 100003

static uint64_t initialisations;
static bool finalised;
/* From aclInit's configuration: the device of threads that never chose one, or -1. */
static int default_device = -1;
static void* primary_context[MAX_DEVICES];
static uint64_t set_count[MAX_DEVICES];
static _Thread_local void* current;

int check_device(const char* caller, int64_t device) {
    if (settings()->problem[0])
        return fail_in(caller, ACL_ERROR_INVALID_PARAM, "%s", settings()->problem);
    if (device >= 0 && device < settings()->devices) return 0;
    return fail_in(caller, ACL_ERROR_RT_INVALID_DEVICEID,
                   "there is no device %lld; the emulator has %d (set with --devices or "
                   "ACLNN_PY_DEVICES)%s",
                   (long long)device, settings()->installed,
                   settings()->devices < settings()->installed
                       ? ", but ASCEND_RT_VISIBLE_DEVICES leaves fewer"
                       : "");
}

static int create_context(const char* caller, int device, void** handle) {
    void* created;
    Context* context = new_object(CONTEXT, sizeof(Context), &created);
    if (!context) return fail_in(caller, ACL_ERROR_BAD_ALLOC, "the host is out of memory");
    context->handle = created;
    context->device = device;
    int status = create_stream(caller, context, &context->default_stream);
    if (status) {
        delete_object(created);
        return status;
    }
    *handle = current = created;
    return 0;
}

static int use_primary_context(const char* caller, int device) {
    TRY(check_device(caller, device));
    if (!primary_context[device]) TRY(create_context(caller, device, &primary_context[device]));
    current = primary_context[device];
    return 0;
}

int current_context(const char* caller, Context** context) {
    *context = find_object(CONTEXT, current);
    if (!*context && default_device >= 0) {
        TRY(use_primary_context(caller, default_device));
        *context = find_object(CONTEXT, current);
    }
    if (*context) return 0;
    return fail_in(
        caller, ACL_ERROR_RT_CONTEXT_NULL,
        "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext on it");
}

static bool has_context(int device) {
    for (void* each = NULL; (each = next_handle(CONTEXT, each));) {
        if (((Context*)find_object(CONTEXT, each))->device == device) return true;
    }
    return false;
}

/* A device's memory lasts as long as any of its contexts. */
static void destroy_context(void* handle) {
    const Context* context = find_object(CONTEXT, handle);
    int device = context->device;
    destroy_streams_of(context);
    delete_object(handle);
    if (!has_context(device)) free_memory_of(device);
}

static int reset_device(const char* caller, int device, bool force) {
    LOCKED;
    TRY(check_device(caller, device));
    if (!primary_context[device]) {
        return fail_in(caller, ACL_ERROR_RT_CONTEXT_RELEASE_ERROR,
                       "device %d was never set, or was reset already", device);
    }
    if (set_count[device] > 1 && !force) {
        set_count[device]--;
        return 0;
    }
    destroy_context(primary_context[device]);
    primary_context[device] = NULL;
    set_count[device] = 0;
    return 0;
}

/* "default_device" is the only key of the configuration that changes what a program sees. */
static int read_configuration(const char* path) {
    static const char key[] = "\"default_device\"";
    static char text[1 << 16];
    FILE* file = fopen(path, "r");
    if (!file) return fail_in("aclInit", INVALID_FILE, "cannot read %s", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char* value = strstr(text, key);
    if (value) {
        value += strlen(key);
        value += strspn(value, ": \t\r\n\"");
        if (isdigit((unsigned char)*value)) default_device = atoi(value);
    }
    return 0;
}

aclError aclInit(const char* configPath) {
    LOCKED;
    REQUIRE(!settings()->problem[0], ACL_ERROR_INVALID_PARAM, "%s", settings()->problem);
    turn_task_queue_off();
    if (initialisations) {
        initialisations++;
        return ACL_ERROR_REPEAT_INITIALIZE;
    }
    if (configPath && configPath[0]) TRY(read_configuration(configPath));
    initialisations = 1;
    finalised = false;
    return 0;
}

static int finalise(const char* caller) {
    if (finalised) return fail_in(caller, ACL_ERROR_REPEAT_FINALIZE, "already finalised");
    initialisations = 0;
    finalised = true;
    default_device = -1;
    return 0;
}

aclError aclFinalize(void) {
    LOCKED;
    return finalise(__func__);
}

aclError aclFinalizeReference(uint64_t* refCount) {
    LOCKED;
    REQUIRE(initialisations, ACL_ERROR_REPEAT_FINALIZE, "there is no aclInit left to undo");
    if (initialisations > 1) {
        initialisations--;
    } else {
        TRY(finalise(__func__));
    }
    if (refCount) *refCount = initialisations;
    return 0;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    NOT_NULL(count);
    REQUIRE(!settings()->problem[0], ACL_ERROR_INVALID_PARAM, "%s", settings()->problem);
    *count = (uint32_t)settings()->devices;
    return 0;
}

aclError aclrtSetDevice(int32_t deviceId) {
    LOCKED;
    TRY(use_primary_context(__func__, deviceId));
    set_count[deviceId]++;
    return 0;
}

aclError aclrtGetDevice(int32_t* deviceId) {
    LOCKED;
    NOT_NULL(deviceId);
    const Context* context = find_object(CONTEXT, current);
    /* Programs ask in order to learn whether there is one, so this leaves no error text. */
    if (!context && default_device < 0) return ACL_ERROR_RT_CONTEXT_NULL;
    *deviceId = context ? context->device : default_device;
    return 0;
}

aclError aclrtResetDevice(int32_t deviceId) { return reset_device(__func__, deviceId, false); }

aclError aclrtResetDeviceForce(int32_t deviceId) { return reset_device(__func__, deviceId, true); }

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
    LOCKED;
    NOT_NULL(active);
    REQUIRE(!flags, ACL_ERROR_INVALID_PARAM, "flags is reserved, and must be NULL");
    TRY(check_device(__func__, deviceId));
    *active = primary_context[deviceId] != NULL;
    return 0;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
    LOCKED;
    NOT_NULL(context);
    TRY(check_device(__func__, deviceId));
    return create_context(__func__, deviceId, context);
}

aclError aclrtDestroyContext(aclrtContext context) {
    LOCKED;
    NOT_NULL(context);
    const Context* found = find_object(CONTEXT, context);
    REQUIRE(found, ACL_ERROR_RT_CONTEXT_NULL, "the context was destroyed already, or is not one");
    REQUIRE(primary_context[found->device] != context, ACL_ERROR_RT_CONTEXT_NULL,
            "this is the device's default context; aclrtResetDevice releases it");
    destroy_context(context);
    return 0;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    LOCKED;
    NOT_NULL(context);
    Context* found;
    TRY(current_context(__func__, &found));
    *context = found->handle;
    return 0;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    LOCKED;
    NOT_NULL(context);
    REQUIRE(find_object(CONTEXT, context), ACL_ERROR_RT_PARAM_INVALID,
            "the context was destroyed, or is not one");
    current = context;
    return 0;
}

/* The device of this thread's context, or minus the status. */
ACL_API int aclnnPyCurrentDevice(const char* caller) {
    LOCKED;
    Context* context;
    int status = current_context(caller, &context);
    return status ? -status : context->device;
}
