/* Host memory that a program registers, so that it counts as pinned, or kernels can reach it. */
#include "core.h"

typedef struct Registration {
    struct Registration* next;
    char* data;
    size_t size;
    void* mapped_at;
} Registration;

static Registration* registrations;

/* The link to the first registration that overlaps a range, or to NULL. */
static Registration** registration_in(const char* data, size_t size) {
    Registration** link = &registrations;
    while (*link && ((*link)->data >= data + size || (*link)->data + (*link)->size <= data)) {
        link = &(*link)->next;
    }
    return link;
}

static void unregister(Registration** link) {
    Registration* registration = *link;
    remove_mapping(registration->mapped_at);
    deliver_to(registration->data, registration->size);
    *link = registration->next;
    free(registration);
}

bool is_registered(const void* pointer) { return *registration_in(pointer, 1); }

void unregister_all_in(const char* data, size_t size) {
    for (Registration** link; *(link = registration_in(data, size));) unregister(link);
}

static int register_range(const char* caller, void* ptr, size_t size, bool maps, void** devPtr) {
    LOCKED;
    if (!ptr || !size) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "ptr is NULL, or size is 0");
    Context* context;
    Location at;
    TRY(current_context(caller, &context));
    TRY(locate(caller, "ptr", ptr, size, &at));
    if (at.place == ON_DEVICE || size > settings()->memory) {
        return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                       "ptr is device memory, or size is more than ACLNN_PY_MEMORY");
    }
    if (*registration_in(ptr, size)) {
        return fail_in(caller, ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
                       "a part of this range is registered already");
    }
    Registration* added = malloc(sizeof *added);
    if (added) *added = (Registration){registrations, ptr, size, NULL};
    if (!added || (maps && !add_mapping(ptr, size, context->device, &added->mapped_at))) {
        free(added);
        return fail_in(caller, ACL_ERROR_RT_MEMORY_ALLOCATION, "the host is out of memory");
    }
    registrations = added;
    if (devPtr) *devPtr = added->mapped_at;
    return 0;
}

aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr) {
    NOT_NULL(devPtr);
    REQUIRE(!(type & ~(ACL_HOST_REGISTER_IOMEMORY | ACL_HOST_REGISTER_READONLY)),
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "type %d is unknown", (int)type);
    return register_range(__func__, ptr, size, true, devPtr);
}

aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag) {
    uint32_t maps = ACL_HOST_REG_MAPPED | ACL_HOST_REG_IOMEMORY | ACL_HOST_REG_READONLY;
    NOT_NULL(ptr);
    REQUIRE(flag && !(flag & ~(maps | ACL_HOST_REG_PINNED)), ACL_ERROR_RT_PARAM_INVALID,
            "flag is %#x; it must combine ACL_HOST_REG_ values", flag);
    return register_range(__func__, ptr, size, flag & maps, NULL);
}

aclError aclrtHostUnregister(void* ptr) {
    LOCKED;
    NOT_NULL(ptr);
    Context* context;
    TRY(current_context(__func__, &context));
    Registration** link = registration_in(ptr, 1);
    REQUIRE(*link && (*link)->data == ptr, ACL_ERROR_HOST_MEMORY_NOT_REGISTERED,
            "%p is not the start of registered memory", ptr);
    unregister(link);
    return 0;
}

aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t flag) {
    LOCKED;
    NOT_NULL(pHost);
    NOT_NULL(pDevice);
    REQUIRE(!flag, ACL_ERROR_INVALID_PARAM, "flag is reserved, and must be 0");
    const Registration* found = *registration_in(pHost, 1);
    REQUIRE(found && found->mapped_at, ACL_ERROR_RT_PARAM_INVALID,
            "%p was not registered with ACL_HOST_REG_MAPPED", pHost);
    *pDevice = (char*)found->mapped_at + ((char*)pHost - found->data);
    return 0;
}
