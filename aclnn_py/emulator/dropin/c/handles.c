/* The lock, and the table of live objects. */
#include "core.h"

#include <pthread.h>

/* A handle holds a slot's index in its low half, and the slot's generation in its high half. */
typedef struct {
    void* object;
    Kind kind;
    uint32_t generation;
    uint32_t next_free;
} Slot;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Slot* slots;
static uint32_t capacity, first_free;
static uint32_t used = 1; /* Slot 0 stays empty, so that 0 can mean "none". */
static size_t live[KIND_COUNT];

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void unlock_in_child(void) {
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    unlock();
}

/* Otherwise a child could inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void guard_forks(void) {
    pthread_atfork(lock, unlock, unlock_in_child);
}

int lock_runtime(void) {
    lock();
    return 0;
}

void unlock_runtime(int* unused) {
    (void)unused;
    unlock();
}

bool await_change(const struct timespec* deadline) {
    return !(deadline ? pthread_cond_timedwait(&changed, &mutex, deadline)
                      : pthread_cond_wait(&changed, &mutex));
}

void announce_change(void) { pthread_cond_broadcast(&changed); }

struct timespec time_after(int milliseconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t nanoseconds = now.tv_nsec + (int64_t)milliseconds * 1000000;
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static uint32_t index_of(const void* handle) { return (uint32_t)(uintptr_t)handle; }

static void* handle_of(uint32_t index) {
    return (void*)((uintptr_t)slots[index].generation << 32 | index);
}

static uint32_t take_slot(void) {
    if (first_free) {
        uint32_t index = first_free;
        first_free = slots[index].next_free;
        return index;
    }
    if (used >= capacity) {
        uint32_t larger = capacity ? capacity * 2 : 256;
        Slot* moved = larger > capacity ? realloc(slots, larger * sizeof(Slot)) : NULL;
        if (!moved) return 0;
        memset(moved + capacity, 0, (larger - capacity) * sizeof(Slot));
        slots = moved;
        capacity = larger;
    }
    return used++;
}

void* new_object(Kind kind, size_t size, void** handle) {
    void* object = calloc(1, size);
    uint32_t index = object ? take_slot() : 0;
    if (!index) {
        free(object);
        return NULL;
    }
    slots[index].object = object;
    slots[index].kind = kind;
    slots[index].generation++;
    live[kind]++;
    *handle = handle_of(index);
    return object;
}

void* find_object(Kind kind, const void* handle) {
    uint32_t index = index_of(handle);
    if (!index || index >= used || handle_of(index) != handle) return NULL;
    return slots[index].kind == kind ? slots[index].object : NULL;
}

void* resize_object(const void* handle, size_t size) {
    Slot* slot = &slots[index_of(handle)];
    void* moved = realloc(slot->object, size);
    if (moved) slot->object = moved;
    return moved;
}

void delete_object(const void* handle) {
    Slot* slot = &slots[index_of(handle)];
    free(slot->object);
    slot->object = NULL;
    live[slot->kind]--;
    if (slot->generation == INT32_MAX) return; /* Retired, since its handles would repeat. */
    slot->next_free = first_free;
    first_free = index_of(handle);
}

void* next_handle(Kind kind, const void* previous) {
    for (uint32_t index = index_of(previous) + 1; index < used; index++) {
        if (slots[index].object && slots[index].kind == kind) return handle_of(index);
    }
    return NULL;
}

bool is_alive(const void* handle) {
    return index_of(handle) < capacity && find_object(slots[index_of(handle)].kind, handle);
}

ACL_API bool aclnnPyIsAlive(const void* handle) {
    LOCKED;
    return is_alive(handle);
}

ACL_API uint64_t aclnnPyCountObjects(int kind) {
    LOCKED;
    return kind >= TENSOR && kind < KIND_COUNT ? live[kind] : 0;
}
