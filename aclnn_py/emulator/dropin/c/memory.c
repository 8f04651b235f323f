/* Device memory, and pinned host memory.
 *
 * A device address lies above any that a process can map, so the host cannot read through it, as
 * with a chip. No address is used twice, so use after a free is always recognised.
 */
#include "core.h"

#include <sys/mman.h>
#include <unistd.h>

#define FIRST_ADDRESS ((uintptr_t)0x12 << 48)
#define END_OF_ADDRESSES ((uintptr_t)1 << 56)
#define GAP 4096
#define HOST (-1)
/* NaN in every floating-point type, and -1 in every signed one. */
#define JUNK 0xFF
#define DEVICE_ALIGNMENT 64

/* Right before a block's data. */
typedef struct {
    void* start;
    size_t users;
    /* Of hollow memory (watch.c): its whole length, and how far the marks are from the data. */
    size_t mapped, to_marks;
} Header;

typedef struct {
    uintptr_t address;
    size_t size;
    char* data;
    int device;
    /* Its data. The device's mapping of registered memory has a token, as that is not ours. */
    char* counted;
} Block;

/* Sorted by address. */
static Block* blocks;
static size_t block_count, block_capacity;
static uintptr_t next_address = FIRST_ADDRESS;
static size_t bytes_on[MAX_DEVICES];
static _Thread_local Loans* open_loans;

static Header* header_of(char* data) { return (Header*)(void*)data - 1; }

static bool is_mapping(const Block* block) { return block->counted != block->data; }

static char* new_hollow_data(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), half = (size / page + 1) * page;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char* start = mmap(NULL, page + 2 * half, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (start == MAP_FAILED) return NULL;
    madvise(start, page + 2 * half, MADV_NOHUGEPAGE);
    *header_of(start + page) = (Header){start, 1, page + 2 * half, half};
    return start + page;
}

static char* new_data(size_t size, size_t alignment) {
    if (size && settings()->preflight) return new_hollow_data(size);
    void* start;
    if (posix_memalign(&start, alignment, alignment + size)) return NULL;
    char* data = (char*)start + alignment;
    *header_of(data) = (Header){.start = start, .users = 1};
    return memset(data, JUNK, size);
}

void keep_data(char* counted) {
    if (counted) header_of(counted)->users++;
}

void drop_data(char* counted) {
    Header* header = counted ? header_of(counted) : NULL;
    if (!header || --header->users) return;
    if (header->mapped) {
        munmap(header->start, header->mapped);
    } else {
        free(header->start);
    }
}

void begin_loans(Loans* loans) {
    *loans = (Loans){.outer = open_loans};
    open_loans = loans;
}

static void lend(char* data) {
    Loans* loans = open_loans;
    char** more = loans ? realloc(loans->data, (loans->count + 1) * sizeof data) : NULL;
    if (!more) return;
    loans->data = more;
    more[loans->count++] = data;
    keep_data(data);
}

void end_loans(Loans* loans) {
    open_loans = loans->outer;
    if (!loans->data) return;
    LOCKED;
    while (loans->count) drop_data(loans->data[--loans->count]);
    free(loans->data);
}

static bool is_device_address(uintptr_t address) {
    return address >= FIRST_ADDRESS && address < END_OF_ADDRESSES;
}

/* What an allocation takes from the device. */
static size_t padded(size_t size) { return (size + 31) / 32 * 32 + (settings()->is_950 ? 0 : 32); }

static size_t blocks_up_to(uintptr_t address) {
    size_t low = 0, high = block_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (blocks[middle].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Block* block_holding(uintptr_t address) {
    size_t count = blocks_up_to(address);
    Block* block = count ? &blocks[count - 1] : NULL;
    return block && address - block->address < block->size ? block : NULL;
}

/* With new data, or as a mapping of `mapped`. */
static bool add_block(size_t size, int device, char* mapped, void** pointer) {
    if (block_count == block_capacity) {
        size_t larger = block_capacity * 2 + 64;
        Block* moved = realloc(blocks, larger * sizeof(Block));
        if (!moved) return false;
        blocks = moved;
        block_capacity = larger;
    }
    if (size > END_OF_ADDRESSES - next_address) return false;
    /* Programs count on pinned memory to start a page. */
    size_t alignment = device == HOST ? (size_t)sysconf(_SC_PAGESIZE) : DEVICE_ALIGNMENT;
    char* data = new_data(mapped ? 0 : size, alignment);
    if (!data) return false;
    uintptr_t address = (uintptr_t)data;
    if (device != HOST) {
        address = next_address;
        next_address += (size / GAP + 2) * GAP;
        if (!mapped) note_memory('m', device, bytes_on[device] += padded(size));
    }
    size_t at = blocks_up_to(address);
    memmove(&blocks[at + 1], &blocks[at], (block_count++ - at) * sizeof(Block));
    blocks[at] = (Block){address, size, mapped ? mapped : data, device, data};
    *pointer = (void*)address;
    return true;
}

static void remove_block(Block* block) {
    bool takes_room = block->device != HOST && !is_mapping(block);
    if (takes_room) note_memory('m', block->device, bytes_on[block->device] -= padded(block->size));
    drop_data(block->counted);
    block_count--;
    memmove(block, block + 1, (size_t)(blocks + block_count - block) * sizeof(Block));
}

bool add_mapping(char* data, size_t size, int device, void** address) {
    return add_block(size, device, data, address);
}

void remove_mapping(const void* address) {
    Block* mapping = block_holding((uintptr_t)address);
    if (mapping) remove_block(mapping);
}

void free_memory_of(int device) {
    for (size_t index = block_count; index-- > 0;) {
        if (blocks[index].device == device) remove_block(&blocks[index]);
    }
}

static size_t free_on(int device) {
    return bytes_on[device] < settings()->memory ? settings()->memory - bytes_on[device] : 0;
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
    LOCKED;
    (void)policy; /* It chooses a page size. */
    NOT_NULL(devPtr);
    REQUIRE(size, ACL_ERROR_INVALID_PARAM, "size is 0; it must be positive");
    Context* context;
    TRY(current_context(__func__, &context));
    size_t available = free_on(context->device);
    bool fits = size <= available && padded(size) <= available;
    if (!fits) note_memory('x', context->device, bytes_on[context->device] + size);
    REQUIRE(fits || settings()->preflight, ACL_ERROR_RT_MEMORY_ALLOCATION,
            "out of memory: %zu bytes were asked for, and device %d has %zu free of %zu "
            "(ACLNN_PY_MEMORY sets the size)",
            size, context->device, available, settings()->memory);
    REQUIRE(add_block(size, context->device, NULL, devPtr), ACL_ERROR_RT_MEMORY_ALLOCATION,
            "out of memory: the host cannot provide %zu bytes", size);
    return 0;
}

static bool is_held_back(size_t size) {
    LOCKED;
    Context* context;
    if (!settings()->preflight || current_context("", &context)) return false;
    return asks_for_cached_blocks(context->device, bytes_on[context->device] + size);
}

/* torch_npu's allocator uses this one. */
aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
    if (is_held_back(size)) return ACL_ERROR_RT_MEMORY_ALLOCATION;
    return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    LOCKED;
    NOT_NULL(hostPtr);
    REQUIRE(size, ACL_ERROR_INVALID_PARAM, "size is 0; it must be positive");
    Context* context;
    TRY(current_context(__func__, &context));
    REQUIRE(size <= settings()->memory && add_block(size, HOST, NULL, hostPtr),
            ACL_ERROR_RT_MEMORY_ALLOCATION,
            "out of memory: cannot pin %zu bytes (ACLNN_PY_MEMORY sets the limit)", size);
    return 0;
}

static int release(const char* caller, const void* pointer, bool on_host) {
    LOCKED;
    if (!pointer) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "the pointer is NULL");
    Block* block = block_holding((uintptr_t)pointer);
    if (!block || block->address != (uintptr_t)pointer || (block->device == HOST) != on_host ||
        is_mapping(block)) {
        return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                       "%p was freed already, or is not what %s returned", pointer,
                       on_host ? "aclrtMallocHost" : "aclrtMalloc");
    }
    if (on_host) {
        deliver_to(pointer, block->size);
        unregister_all_in(pointer, block->size);
    }
    remove_block(block_holding((uintptr_t)pointer));
    return 0;
}

aclError aclrtFree(void* devPtr) { return release(__func__, devPtr, false); }

aclError aclrtFreeHost(void* hostPtr) { return release(__func__, hostPtr, true); }

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
    LOCKED;
    enum { LAST_ATTRIBUTE = 17 }; /* All stand for the one kind of memory that there is. */
    NOT_NULL(free);
    NOT_NULL(total);
    REQUIRE((unsigned)attr <= LAST_ATTRIBUTE, ACL_ERROR_RT_INVALID_MEMORY_TYPE,
            "attribute %d is unknown", (int)attr);
    Context* context;
    TRY(current_context(__func__, &context));
    *total = settings()->memory;
    *free = free_on(context->device);
    return 0;
}

Place place_of(const void* pointer) {
    if (is_device_address((uintptr_t)pointer)) return ON_DEVICE;
    return block_holding((uintptr_t)pointer) || is_registered(pointer) ? PINNED : PAGEABLE;
}

int locate(const char* caller, const char* name, const void* pointer, size_t count, Location* at) {
    uintptr_t address = (uintptr_t)pointer;
    const Block* block = block_holding(address);
    if (!block && is_device_address(address)) {
        return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                       "%s (%p) is in no allocation: it was freed, or lies past the end of one",
                       name, pointer);
    }
    if (block && count > block->size - (address - block->address)) {
        return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                       "%zu bytes at %s run past its allocation, which has %zu from there", count,
                       name, block->size - (address - block->address));
    }
    at->counted = block ? block->counted : NULL;
    at->data = block ? block->data + (address - block->address) : (char*)address;
    at->place = place_of(pointer);
    size_t to_marks = block && at->place == ON_DEVICE ? header_of(block->counted)->to_marks : 0;
    at->marks = to_marks ? at->data + to_marks : NULL;
    return 0;
}

/* torch_npu tries this for expandable_segments:True, and on this status does without them. */
aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                uint64_t flags) {
    (void)virPtr, (void)size, (void)alignment, (void)expectPtr, (void)flags;
    return FAIL(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "virtual memory is not emulated");
}

aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes) {
    LOCKED;
    NOT_NULL(ptr);
    NOT_NULL(attributes);
    const Block* block = block_holding((uintptr_t)ptr);
    aclrtMemLocation location = {.type = ACL_MEM_LOCATION_TYPE_UNREGISTERED};
    if (place_of(ptr) == PINNED) {
        location.type = ACL_MEM_LOCATION_TYPE_HOST;
    } else if (block) {
        location = (aclrtMemLocation){(uint32_t)block->device, ACL_MEM_LOCATION_TYPE_DEVICE};
    }
    *attributes = (aclrtPtrAttributes){.location = location, .pageSize = GAP};
    return 0;
}

/* For work that runs later, whose memory may be freed meanwhile. NULL if it is gone already. */
ACL_API void* aclnnPyKeepData(const void* address) {
    LOCKED;
    const Block* block = block_holding((uintptr_t)address);
    if (block) keep_data(block->counted);
    return block ? block->counted : NULL;
}

ACL_API void aclnnPyDropData(void* counted) {
    LOCKED;
    drop_data(counted);
}

ACL_API uint64_t aclnnPyCountAllocations(void) {
    LOCKED;
    return block_count;
}

char* borrow(uintptr_t address, int64_t first, int64_t size, int device) {
    const Block* block = is_device_address(address) ? block_holding(address) : NULL;
    if (!block || block->device != device || is_mapping(block) || first < 0) return NULL;
    size_t start = address - block->address + (size_t)first;
    if (start > block->size || (size_t)size > block->size - start) return NULL;
    lend(block->counted);
    return block->data + start;
}

/* Fills in the address, size, host address and device of the allocation around a device address,
 * then this thread's device. Returns 1 if there is one, 0 if it is gone, and -1 for an address of
 * the host. */
ACL_API int aclnnPyFindAllocation(uintptr_t address, uint64_t* found) {
    LOCKED;
    if (!is_device_address(address)) return -1;
    const Block* block = block_holding(address);
    if (!block) return 0;
    lend(block->counted);
    if (is_mapping(block)) deliver_to(block->data, block->size);
    found[0] = block->address;
    found[1] = block->size;
    found[2] = (uintptr_t)block->data;
    found[3] = (uint64_t)block->device;
    Context* context;
    found[4] = current_context(__func__, &context) ? MAX_DEVICES : (uint64_t)context->device;
    return 1;
}
