/* Calls that were seen before. As in CANN, their phase one is a look-up.
 *
 * A call's key holds all that its checks can see: every argument, and how the tensors lie to each
 * other, but not where. repeats.py says which calls to remember, and runs their kernels. Anything
 * unusual in phase two is left to the full path in Python, which then has the message for it.
 */
#include "core.h"

#define MAX_KEY 16384
#define SLOTS (1 << 15)
#define MAX_REMEMBERED_WORDS (4 << 20)

/* A descriptor of the call. A tensor's view is `size` bytes from `address + first`. */
typedef struct {
    uint64_t handle, address;
    int64_t first, size, width;
} Operand;

typedef struct {
    const char* function;
    uint64_t number, workspace;
    int device;
    size_t count;
    Operand operands[];
} Executor;

/* With a key of one word it stands for an operator, and `kinds` has a letter for each parameter. */
typedef struct {
    uint64_t number, workspace;
    const char* kinds;
    size_t length;
    uint64_t key[];
} Entry;

static Entry* entries[SLOTS];
static size_t entry_count, remembered_words;
static _Thread_local bool answered_since_asked;

/* The call being read, under the lock. */
static uint64_t key[MAX_KEY];
static Operand operands[MAX_OPERANDS];
static size_t key_length, operand_count;

static bool add(const void* bytes, size_t size) {
    size_t words = size / 8 + 1; /* Never empty, and so ended by zeros. */
    if (words > MAX_KEY - key_length) return false;
    key[key_length + words - 1] = 0;
    memcpy(&key[key_length], bytes, size);
    key_length += words;
    return true;
}

static bool add_word(uint64_t word) {
    return key_length < MAX_KEY && (key[key_length++] = word, true);
}

/* Sums wrap round for absurd views, which Python has refused and so are in no entry. */
static void measure(Operand* tensor, const int64_t* words) {
    const int64_t *dims = words + DIMS, *strides = dims + words[RANK];
    uint64_t first = (uint64_t)words[OFFSET], count = 1;
    for (int64_t axis = 0; axis < words[RANK] && count; axis++) {
        uint64_t reach = ((uint64_t)dims[axis] - 1) * (uint64_t)strides[axis];
        first += strides[axis] < 0 ? reach : 0;
        count = dims[axis] ? count + (strides[axis] < 0 ? -reach : reach) : 0;
    }
    uint64_t width = aclDataTypeSize((aclDataType)words[DTYPE]);
    tensor->address = (uint64_t)words[ADDRESS];
    tensor->width = (int64_t)width;
    tensor->first = (int64_t)(first * width);
    tensor->size = (int64_t)(count * width);
}

static bool add_neighbours(const Operand* tensor) {
    uint64_t start = tensor->address + (uint64_t)tensor->first;
    for (const Operand* other = operands; other < tensor; other++) {
        uint64_t others = other->address + (uint64_t)other->first;
        bool overlaps = start < others + (uint64_t)other->size && others < start + (uint64_t)tensor->size;
        if (!other->width || !(overlaps || other->address == tensor->address)) continue;
        uint64_t which = (uint64_t)(other - operands) << 2 | (other->handle == tensor->handle) << 1;
        if (!add_word(which | 1) || !add_word(tensor->address - other->address)) return false;
    }
    return add_word(0);
}

static bool add_descriptor(Kind kind, uint64_t handle) {
    const Descriptor* descriptor = find_object(kind, (void*)handle);
    if (!descriptor) return !handle && add_word(0);
    if (operand_count == MAX_OPERANDS || !add_word((uint64_t)descriptor->size)) return false;
    Operand* operand = &operands[operand_count++];
    *operand = (Operand){.handle = handle};
    const int64_t* words = descriptor->words;
    if (kind == TENSOR_LIST || kind == SCALAR_LIST) {
        for (int64_t at = 0; at < words[LENGTH]; at++) {
            if (!add_descriptor(kind == TENSOR_LIST ? TENSOR : SCALAR, words[ITEMS + at])) return false;
        }
        return true;
    }
    size_t start = key_length;
    if (!add(words, (size_t)descriptor->size)) return false;
    if (kind != TENSOR) return true;
    key[start + ADDRESS] = words[ADDRESS] != 0;
    measure(operand, words);
    return operand->width && add_neighbours(operand);
}

/* A digit is a descriptor's Kind, and 's' a string. Others give a number's class and width. */
static bool add_argument(char kind, uint64_t word) {
    if (kind <= '9') return add_descriptor((Kind)(kind - '0'), word);
    if (kind == 's') return add_word(word != 0) && (!word || add((char*)word, strlen((char*)word)));
    return add_word(kind == 'b' ? (uint8_t)word : kind == 'h' ? (uint16_t)word
                    : kind == 'i' || kind == 'f' ? (uint32_t)word : word);
}

static void begin_key(const char* function) {
    key[0] = (uintptr_t)function;
    key_length = 1;
    operand_count = 0;
}

/* `words` also gets the two results' addresses, for which `kinds` ends in "qq". */
static bool read_call(const char* function, const char* kinds, Arguments* arguments,
                      uint64_t* words) {
    begin_key(function);
    aclnnPyReadArguments(arguments, kinds, words);
    for (size_t at = 0; kinds[at + 2]; at++) {
        if (!add_argument(kinds[at], words[at])) return false;
    }
    return add_word(0);
}

static Entry** slot_of_key(void) {
    uint64_t hash = 0;
    for (size_t at = 0; at < key_length; at++) hash = (hash ^ hash >> 32 ^ key[at]) * 0x9E3779B97F4A7C15;
    for (size_t at = hash >> 40;; at++) {
        Entry** slot = &entries[at % SLOTS];
        if (!*slot) return slot;
        if ((*slot)->length == key_length && !memcmp((*slot)->key, key, key_length * 8)) return slot;
    }
}

/* NULL if the key has an entry already, or there is no room. `kinds` is kept after the key. */
static Entry* insert_key(const char* kinds) {
    Entry** slot = slot_of_key();
    if (*slot || entry_count >= SLOTS / 2 || remembered_words > MAX_REMEMBERED_WORDS) return NULL;
    Entry* entry = *slot = calloc(1, sizeof(Entry) + key_length * 8 + strlen(kinds) + 1);
    if (!entry) return NULL;
    entry_count++;
    remembered_words += entry->length = key_length;
    memcpy(entry->key, key, key_length * 8);
    entry->kinds = strcpy((char*)(entry->key + key_length), kinds);
    return entry;
}

ACL_API bool aclnnPyRemember(const char* function, Arguments* arguments, const char* kinds,
                             uint64_t number, uint64_t workspace) {
    LOCKED;
    uint64_t words[MAX_OPERANDS];
    if (strlen(kinds) > MAX_OPERANDS) return false;
    begin_key(function);
    insert_key(kinds);
    Entry* entry = read_call(function, kinds, arguments, words) ? insert_key("") : NULL;
    if (entry) entry->number = number, entry->workspace = workspace;
    return entry;
}

ACL_API void aclnnPyForgetRepeats(void) {
    LOCKED;
    for (size_t at = 0; at < SLOTS; at++) free(entries[at]), entries[at] = NULL;
    entry_count = remembered_words = 0;
}

static bool answer(const char* function, Arguments* arguments) {
    LOCKED;
    uint64_t words[MAX_OPERANDS];
    begin_key(function);
    const Entry* known = *slot_of_key();
    if (!known || !read_call(function, known->kinds, arguments, words)) return false;
    const Entry* entry = *slot_of_key();
    const uint64_t* results = words + strlen(known->kinds) - 2;
    Context* context;
    if (!entry || !results[0] || !results[1] || current_context("", &context)) return false;
    size_t size = operand_count * sizeof(Operand);
    Executor* executor = new_object(EXECUTOR, sizeof(Executor) + size, (void**)results[1]);
    if (!executor) return false;
    *executor = (Executor){function, entry->number, entry->workspace, context->device, operand_count};
    memcpy(executor->operands, operands, size);
    *(uint64_t*)results[0] = entry->workspace;
    return true;
}

bool answers_phase_one(const char* function, Arguments* arguments) {
    bool answered = answer(function, arguments);
    answered_since_asked |= answered;
    return answered;
}

/* Whether this thread has had a phase one from here since it last asked. */
ACL_API bool aclnnPyHasAnswered(void) {
    bool answered = answered_since_asked;
    answered_since_asked = false;
    return answered;
}

/* The entry's number, the device, and each descriptor's handle and address. Returns how many words
 * those are, and 0 if it is not an executor of ours. It is Python's from then on. */
ACL_API size_t aclnnPyTakeExecutor(const void* handle, uint64_t words[2 + 2 * MAX_OPERANDS]) {
    LOCKED;
    const Executor* executor = find_object(EXECUTOR, handle);
    if (!executor) return 0;
    size_t count = 0;
    words[count++] = executor->number;
    words[count++] = (uint64_t)executor->device;
    for (size_t at = 0; at < executor->count; at++) {
        words[count++] = executor->operands[at].handle;
        words[count++] = executor->operands[at].address;
    }
    delete_object(handle);
    return count;
}

static bool is_usual(const Executor* executor, const char* function, const Launching* call) {
    size_t length = strlen(function);
    if (strncmp(executor->function, function, length)) return false;
    if (strcmp(executor->function + length, "GetWorkspaceSize")) return false;
    Stream* stream;
    if (find_stream("", (void*)call->stream, &stream) || stream->device != executor->device) return false;
    const Context* context = find_object(CONTEXT, stream->context);
    if (stream->detour || !is_finished(stream->last) || context->failure.status) return false;
    if (call->size < executor->workspace || (call->size && !call->workspace)) return false;
    return !executor->workspace ||
           (call->workspace % 32 == 0 &&
            borrow(call->workspace, 0, (int64_t)executor->workspace, executor->device));
}

size_t prepare_repeat(const char* function, const Launching* call, uint64_t words[1 + MAX_OPERANDS]) {
    LOCKED;
    const Executor* executor = find_object(EXECUTOR, (void*)call->executor);
    if (!executor || !is_usual(executor, function, call)) return 0;
    size_t count = 0;
    words[count++] = executor->number;
    for (const Operand* each = executor->operands; each < executor->operands + executor->count; each++) {
        if (!is_alive((void*)each->handle)) return 0;
        if (!each->width) continue;
        char* data = each->size ? borrow(each->address, each->first, each->size, executor->device) : NULL;
        if (each->size && (!data || each->address % (uint64_t)each->width)) return 0;
        words[count++] = (uintptr_t)data;
    }
    delete_object((void*)call->executor);
    return count;
}
