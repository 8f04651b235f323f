/* Device memory and pinned host memory.
 *
 * A device address lies above any that a process can map, so the host cannot read through it, as
 * with a chip. No address is used twice, so use after a free is always recognised.
 */
#include "core.h"

#define FIRST_ADDRESS ((uintptr_t)0x12 << 48)
#define END_OF_ADDRESSES ((uintptr_t)1 << 56)
#define GAP 4096
#define HOST (-1)
/* NaN in every floating-point type, and -1 in every signed one. */
#define JUNK 0xFF
/* Before a block's data, and as large as its alignment. It holds the count of the data's users. */
#define HEADER 64

typedef struct {
    uintptr_t address;
    size_t size;
    char* data;
    int device;
} Block;

/* Sorted by address. */
static Block* blocks;
static size_t block_count, block_capacity;
static uintptr_t next_address = FIRST_ADDRESS;
static size_t bytes_on[MAX_DEVICES];
static _Thread_local Loans* open_loans;

static size_t* users_of(char* data) { return (size_t*)(void*)(data - HEADER); }

static char* new_data(size_t size) {
    void* start;
    if (posix_memalign(&start, HEADER, HEADER + size)) return NULL;
    char* data = (char*)start + HEADER;
    *users_of(data) = 1;
    return memset(data, JUNK, size);
}

static void drop_data(char* data) {
    if (!--*users_of(data)) free(data - HEADER);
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
    ++*users_of(data);
}

void end_loans(Loans* loans) {
    LOCKED;
    while (loans->count) drop_data(loans->data[--loans->count]);
    free(loans->data);
    open_loans = loans->outer;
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

static bool add_block(size_t size, int device, void** pointer) {
    if (block_count == block_capacity) {
        size_t larger = block_capacity * 2 + 64;
        Block* moved = realloc(blocks, larger * sizeof(Block));
        if (!moved) return false;
        blocks = moved;
        block_capacity = larger;
    }
    char* data = size <= END_OF_ADDRESSES - next_address ? new_data(size) : NULL;
    if (!data) return false;
    uintptr_t address = (uintptr_t)data;
    if (device != HOST) {
        address = next_address;
        next_address += (size / GAP + 2) * GAP;
        bytes_on[device] += padded(size);
    }
    size_t at = blocks_up_to(address);
    memmove(&blocks[at + 1], &blocks[at], (block_count++ - at) * sizeof(Block));
    blocks[at] = (Block){address, size, data, device};
    *pointer = (void*)address;
    return true;
}

static void remove_block(Block* block) {
    if (block->device != HOST) bytes_on[block->device] -= padded(block->size);
    drop_data(block->data);
    block_count--;
    memmove(block, block + 1, (size_t)(blocks + block_count - block) * sizeof(Block));
}

void free_memory_of(int device) {
    for (size_t index = block_count; index-- > 0;) {
        if (blocks[index].device == device) remove_block(&blocks[index]);
    }
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
    LOCKED;
    (void)policy; /* It chooses a page size. */
    NOT_NULL(devPtr);
    REQUIRE(size, ACL_ERROR_INVALID_PARAM, "size is 0; it must be positive");
    Context* context;
    TRY(current_context(__func__, &context));
    size_t available = settings()->memory - bytes_on[context->device];
    REQUIRE(size <= available && padded(size) <= available, ACL_ERROR_RT_MEMORY_ALLOCATION,
            "out of memory: %zu bytes were asked for, and device %d has %zu free of %zu "
            "(ACLNN_PY_MEMORY sets the size)",
            size, context->device, available, settings()->memory);
    REQUIRE(add_block(size, context->device, devPtr), ACL_ERROR_RT_MEMORY_ALLOCATION,
            "out of memory: the host cannot provide %zu bytes", size);
    return 0;
}

ACL_API aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
    LOCKED;
    NOT_NULL(hostPtr);
    REQUIRE(size, ACL_ERROR_INVALID_PARAM, "size is 0; it must be positive");
    Context* context;
    TRY(current_context(__func__, &context));
    REQUIRE(size <= settings()->memory && add_block(size, HOST, hostPtr),
            ACL_ERROR_RT_MEMORY_ALLOCATION,
            "out of memory: cannot pin %zu bytes (ACLNN_PY_MEMORY sets the limit)", size);
    return 0;
}

static int release(const char* caller, const void* pointer, bool on_host) {
    LOCKED;
    if (!pointer) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "the pointer is NULL");
    Block* block = block_holding((uintptr_t)pointer);
    if (!block || block->address != (uintptr_t)pointer || (block->device == HOST) != on_host) {
        return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                       "%p was freed already, or is not what %s returned", pointer,
                       on_host ? "aclrtMallocHost" : "aclrtMalloc");
    }
    remove_block(block);
    return 0;
}

aclError aclrtFree(void* devPtr) { return release(__func__, devPtr, false); }

aclError aclrtFreeHost(void* hostPtr) { return release(__func__, hostPtr, true); }

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
    LOCKED;
    (void)attr; /* There is one kind of memory. */
    NOT_NULL(free);
    NOT_NULL(total);
    Context* context;
    TRY(current_context(__func__, &context));
    *total = settings()->memory;
    *free = *total - bytes_on[context->device];
    return 0;
}

/* Where the host finds `count` bytes at an address of either kind. */
static int locate(const char* caller, const char* name, const void* pointer, size_t count,
                  char** data) {
    uintptr_t address = (uintptr_t)pointer;
    if (!pointer) return fail_in(caller, ACL_ERROR_INVALID_PARAM, "%s is NULL", name);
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
    *data = block ? block->data + (address - block->address) : (char*)address;
    return 0;
}

/* A copy, or a fill if `from` is NULL. */
typedef struct {
    char *to, *from;
    size_t count;
    int value;
    char* kept[2];
} Move;

static void run_move(void* argument) {
    Move* move = argument;
    if (move->from) {
        memmove(move->to, move->from, move->count);
    } else {
        memset(move->to, move->value, move->count);
    }
    for (int at = 0; at < 2; at++) {
        if (move->kept[at]) drop_data(move->kept[at]);
    }
}

static char* keep_data_at(const void* pointer) {
    const Block* block = block_holding((uintptr_t)pointer);
    if (block) ++*users_of(block->data);
    return block ? block->data : NULL;
}

/* `on` points to the stream of an asynchronous call, and is NULL for any other. */
static int start_move(Move move, const void* dst, const void* src, const aclrtStream* on) {
    Stream* stream;
    if (!on || find_stream("", *on, &stream)) {
        run_move(&move);
        return 0;
    }
    move.kept[0] = keep_data_at(dst);
    move.kept[1] = keep_data_at(src);
    return queue_task(stream, run_move, &move, sizeof move);
}

static bool is_pageable(const void* pointer) {
    LOCKED;
    return !is_device_address((uintptr_t)pointer) && !block_holding((uintptr_t)pointer);
}

static int check_count(const char* caller, size_t count, size_t limit) {
    Context* context;
    TRY(current_context(caller, &context));
    if (count <= limit) return 0;
    return fail_in(caller, ACL_ERROR_RT_PARAM_INVALID,
                   "count is %zu, but the destination is said to hold %zu bytes", count, limit);
}

static int copy(const char* caller, void* dst, size_t destMax, const void* src, size_t count,
                aclrtMemcpyKind kind, const aclrtStream* on) {
    enum { LAST_KIND = 7 }; /* The addresses decide the direction, but the kind must exist. */
    if (!count) return 0;
    if ((unsigned)kind > LAST_KIND) {
        return fail_in(caller, ACL_ERROR_INVALID_PARAM, "kind %d is unknown", (int)kind);
    }
    char *to = NULL, *from = NULL;
    LOCKED;
    TRY(locate(caller, "dst", dst, count, &to));
    TRY(locate(caller, "src", src, count, &from));
    TRY(check_count(caller, count, destMax));
    return start_move((Move){.to = to, .from = from, .count = count}, dst, src, on);
}

static int fill(const char* caller, void* devPtr, size_t maxCount, int32_t value, size_t count,
                const aclrtStream* on) {
    char* data = NULL;
    LOCKED;
    TRY(locate(caller, "devPtr", devPtr, count, &data));
    TRY(check_count(caller, count, maxCount));
    return start_move((Move){.to = data, .count = count, .value = value}, devPtr, NULL, on);
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
    return copy(__func__, dst, destMax, src, count, kind, NULL);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
    TRY(aclnnPyCheckStream(__func__, stream));
    REQUIRE(!count || kind != ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "a stream cannot copy from host to host");
    /* As on a chip, pageable memory is copied before the call returns. */
    if ((is_pageable(dst) || is_pageable(src)) && !aclnnPyDrainStream(stream)) return 0;
    return copy(__func__, dst, destMax, src, count, kind, &stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
    return fill(__func__, devPtr, maxCount, value, count, NULL);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
    TRY(aclnnPyCheckStream(__func__, stream));
    if (is_pageable(devPtr) && !aclnnPyDrainStream(stream)) return 0;
    return fill(__func__, devPtr, maxCount, value, count, &stream);
}

/* torch_npu tries this for expandable_segments:True, and on this status does without them. */
ACL_API aclError aclrtReserveMemAddress(void) {
    return FAIL(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "virtual memory is not emulated");
}

typedef struct {
    uint32_t id;
    int type;
    uint32_t page_size;
    uint32_t reserved[4];
} PointerAttributes;

ACL_API aclError aclrtPointerGetAttributes(const void* ptr, PointerAttributes* attributes) {
    enum { ON_HOST, ON_DEVICE, UNREGISTERED };
    LOCKED;
    NOT_NULL(ptr);
    NOT_NULL(attributes);
    const Block* block = block_holding((uintptr_t)ptr);
    *attributes = (PointerAttributes){.type = block ? ON_HOST : UNREGISTERED, .page_size = GAP};
    if (block && block->device != HOST) {
        attributes->type = ON_DEVICE;
        attributes->id = (uint32_t)block->device;
    }
    return 0;
}

/* For work in the backlog, whose memory may be freed before its turn. */
ACL_API char* aclnnPyKeepData(const void* address) {
    LOCKED;
    return keep_data_at(address);
}

ACL_API void aclnnPyDropData(char* data) {
    LOCKED;
    drop_data(data);
}

ACL_API uint64_t aclnnPyCountAllocations(void) {
    LOCKED;
    return block_count;
}

/* Fills in the address, size, host address and device of the allocation around a device address,
 * then this thread's device. Returns 1 if there is one, 0 if it is gone, and -1 for an address of
 * the host. */
ACL_API int aclnnPyFindAllocation(uintptr_t address, uint64_t* found) {
    LOCKED;
    if (!is_device_address(address)) return -1;
    const Block* block = block_holding(address);
    if (!block) return 0;
    lend(block->data);
    found[0] = block->address;
    found[1] = block->size;
    found[2] = (uintptr_t)block->data;
    found[3] = (uint64_t)block->device;
    Context* context;
    found[4] = current_context(__func__, &context) ? MAX_DEVICES : (uint64_t)context->device;
    return 1;
}
