/* What the files of libascendcl.so share.
 *
 * torch_npu calls the runtime under its own locks, so nothing here waits for Python except the
 * functions in operators.c. Work is done by the time that the call which queues it returns, unless
 * it must wait for a collective or a value (backlog.c), or is captured (detours.c).
 */
#pragma once
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "acl/acl.h"
#include "acl/acl_op_compiler.h"
#include "aclnn/aclnn_base.h"

/* Of the aclnnPy functions, through which Python and these libraries reach each other. */
#define INTERFACE_VERSION 3
#define MAX_DEVICES 64
#define MESSAGE_SIZE 4096

/* errors.c */
int fail_in(const char* function, int status, const char* format, ...)
    __attribute__((format(printf, 3, 4)));
ACL_API void aclnnPySetError(const char* text);
const char* peek_error(void);

#define FAIL(status, ...) fail_in(__func__, status, __VA_ARGS__)
#define REQUIRE(condition, status, ...)                     \
    do {                                                    \
        if (!(condition)) return FAIL(status, __VA_ARGS__); \
    } while (0)
#define NOT_NULL(pointer) REQUIRE(pointer, ACL_ERROR_INVALID_PARAM, #pointer " is NULL")
#define TRY(call)                    \
    do {                             \
        int status_ = (call);        \
        if (status_) return status_; \
    } while (0)

/* handles.c. One lock guards all state. LOCKED holds it to the end of the block. */
int lock_runtime(void);
void unlock_runtime(int* unused);
#define LOCKED int locked_ __attribute__((cleanup(unlock_runtime), unused)) = lock_runtime()
/* Under the lock, which they give up meanwhile. False once the deadline, if any, has passed. */
bool await_change(const struct timespec* deadline);
void announce_change(void);
struct timespec time_after(int milliseconds);

/* descriptors.py repeats the numbers of the descriptors. */
typedef enum {
    TENSOR = 1,
    SCALAR,
    INT_ARRAY,
    FLOAT_ARRAY,
    BOOL_ARRAY,
    TENSOR_LIST,
    SCALAR_LIST,
    CONTEXT,
    STREAM,
    EVENT,
    COMMUNICATOR,
    DETOUR,
    EXECUTOR,
    GRAPH_TENSOR,
    GRAPH_BUFFER,
    GRAPH_ATTRIBUTES,
    KIND_COUNT,
} Kind;

/* A handle is never a pointer and is never reused, so a stale one is always recognised. These
 * need the lock. new_object gives zeroed memory, or NULL. */
void* new_object(Kind kind, size_t size, void** handle);
void* find_object(Kind kind, const void* handle);
void* resize_object(const void* handle, size_t size);
bool is_alive(const void* handle);
void delete_object(const void* handle);
/* The next live handle of this kind after `previous`, which is NULL at first. */
void* next_handle(Kind kind, const void* previous);

/* descriptors.c */
typedef struct {
    int64_t size; /* Of `words`, in bytes. */
    int64_t words[];
} Descriptor;

/* A tensor's words. Its dims, strides and storage dims follow them. */
enum { DTYPE, FORMAT, OFFSET, ADDRESS, RANK, STORAGE_RANK, DIMS };
/* A scalar's words are its dtype and its value. Those of an array or list are a length and items.
 */
enum { LENGTH, ITEMS };

/* settings.c */
typedef struct {
    char soc[64];
    bool is_950;
    int installed;
    int devices; /* Those that are visible. */
    size_t memory;
    char problem[256];
    char journal[4096]; /* A folder, if the job is watched. */
    bool preflight;
} Settings;
const Settings* settings(void);
void turn_task_queue_off(void);

typedef struct {
    int status;
    char text[MESSAGE_SIZE];
} Fault;

/* devices.c. `caller` names the function in messages. */
typedef struct {
    void* handle;
    void* default_stream;
    int device;
    /* With ACL_STOP_ON_FAILURE, the first fault that a wait finds stays here for good. */
    bool stops_on_failure;
    Fault failure;
} Context;
int check_device(const char* caller, int64_t device);
int current_context(const char* caller, Context** context);

/* streams.c. Functions that take or give an object need the lock; those on handles take it. */
typedef uint64_t Ticket;
typedef struct {
    void *handle, *context;
    Ticket last;
    int device;
    int id;
    bool stops_on_failure;
    Fault fault;
    /* Through events, it follows all the work up to this moment, on any stream. */
    uint64_t follows;
    void* detour;
    /* In a capture: how many tasks it has, and whether another stream waits for the last. */
    uint64_t tasks;
    bool rejoined;
} Stream;
int create_stream(const char* caller, const Context* context, void** handle);
/* NULL stands for the current context's default stream. Only waits may name another context's. */
int find_stream(const char* caller, const void* handle, Stream** stream);
int find_any_stream(const char* caller, const void* handle, Stream** stream);
void destroy_streams_of(const Context* context);
/* Whether this thread may queue work on the stream. */
ACL_API int aclnnPyCheckStream(const char* caller, aclrtStream stream);
/* 0 for a wrong handle, which the caller then reports. */
Ticket last_of_stream(const void* handle);
void keep_fault(Stream* stream, int status, const char* text);
/* Waits for all its work, and reads its fault. The timeout is in milliseconds, or -1. */
int settle_stream(const char* caller, aclrtStream stream, int timeout);
/* The fault that has stopped a context, if any. A wait or a query is what finds it. */
int check_stopped(const char* caller, const void* context);
/* Nanoseconds, and never the same twice. */
uint64_t moment(void);

/* backlog.c. The first three need the lock. A task runs under it, at once or in its turn. If it
 * returns false, it waits for a value: it is tried again whenever another task has run. */
bool is_finished(Ticket ticket);
int queue_task(Stream* stream, bool (*run)(void*), const void* argument, size_t size);
int queue_wait(Stream* stream, Ticket ticket);
/* These must not have the lock, which `holds` gets. A glance waits for a time, or for ever if that
 * is negative. The others let Python run, and give false after Ctrl-C. Their caller then reports
 * success: Python raises as soon as the call returns, and an error would hide that. */
bool glance(bool (*holds)(uint64_t), uint64_t subject, int milliseconds);
bool wait_until(bool (*holds)(uint64_t), uint64_t subject);
/* Fails after the timeout, if that is positive, or once only unwritten values are waited for. */
int await_ticket(const char* caller, Ticket ticket, int timeout);

/* detours.c. native.py repeats the kinds. */
typedef enum { CAPTURE = 1, UPDATE, GRAPH } DetourKind;
typedef struct {
    DetourKind kind;
    void *context, *origin;
    uint32_t id;
    aclmdlRICaptureMode mode;
    uintptr_t thread;
    bool invalidated;
} Detour;
/* NULL unless the handle is a live detour of this kind. */
Detour* find_detour(DetourKind kind, const void* handle);
int refuse_in_capture(const char* caller, const Stream* stream);
int check_capture_mode(const char* caller, const Context* context);
ACL_API void* aclnnPyDetourOf(aclrtStream stream, bool adds_task);

/* transfers.c. A queued copy to the host reaches its buffer only when something waits for it. */
void deliver_after_wait(const void* stream, uint64_t its_own_until, uint64_t any_until);
void deliver_to(const char* data, size_t count);

/* registered.c */
bool is_registered(const void* pointer);
void unregister_all_in(const char* data, size_t size);

/* memory.c */
typedef enum { PAGEABLE, PINNED, ON_DEVICE } Place;
typedef struct {
    char* data;
    Place place;
    char* counted; /* What keep_data takes; NULL outside our blocks. */
    char* marks;   /* NULL but for device memory in a preflight. */
} Location;
/* Where the host finds `count` bytes at an address of any kind. */
int locate(const char* caller, const char* name, const void* pointer, size_t count, Location* at);
/* The bytes outlive a free until they are dropped. Both take NULL. */
void keep_data(char* counted);
void drop_data(char* counted);
Place place_of(const void* pointer);
/* A device address for host memory, which stays its owner's. */
bool add_mapping(char* data, size_t size, int device, void** address);
void remove_mapping(const void* address);
void free_memory_of(int device);
/* The memory that one launch has found. It outlives a free by another thread, until the end. */
typedef struct Loans {
    struct Loans* outer;
    char** data;
    size_t count;
} Loans;
void begin_loans(Loans* loans);
void end_loans(Loans* loans);
/* Lends `size` bytes from `address + first`, or gives NULL unless they are plain memory of that
 * device, in the allocation that holds the address. */
char* borrow(uintptr_t address, int64_t first, int64_t size, int device);

/* watch.c. The first two need the lock. `what` is 'm' for bytes in use, 'x' for too many wanted. */
void note_memory(char what, int device, size_t bytes);
bool asks_for_cached_blocks(int device, size_t total);
/* Moves the marks, and says whether the bytes are to stay. A fill has no source's data. */
bool skips_transfer(const Location* to, const Location* from, size_t count);
/* Enters Python, so it must not have the lock. */
void note_transfer(const Location* to, const Location* from, size_t count);

/* operators.c */
typedef struct {
    uint64_t integers[8];
    double floats[8];
    va_list* stack;
} Arguments;
typedef struct {
    uint64_t workspace, size, executor, stream;
} Launching;
ACL_API void aclnnPyReadArguments(Arguments* arguments, const char* classes, uint64_t* words);
/* Calls a function of bridge.py with two words, without the lock. */
int ask_python(const char* function, const void* first, const void* second);

/* repeats.c. Neither has the lock. The second spends the executor, and gives the number of words
 * for repeats.py, or 0 if the launch must take the full path. */
#define MAX_OPERANDS 512
bool answers_phase_one(const char* function, Arguments* arguments);
size_t prepare_repeat(const char* function, const Launching* call, uint64_t words[1 + MAX_OPERANDS]);

/* python.c */
int start_python(const char* caller);
int check_python(const char* caller);
bool python_is_embedded(void);
void interrupt_python(void);
/* What Python was about to raise for the signals that it had noted, kept until it is resumed. */
typedef struct {
    bool interrupt;
    void** exception;
} Deferred;
Deferred defer_python_signals(void);
void resume_python_signals(Deferred deferred);
/* Gives up the GIL if this thread has it. */
void* let_python_run(void);
void return_to_python(void* state);
/* Whether a signal's handler has raised, or Python has gone. */
bool python_wants_to_stop(void);

/* interrupts.c. Release only if holding returned true. */
bool hold_interrupts(void);
void release_interrupts(void);
/* On the main thread: whether signals are being held back, and whether one has come. */
bool holds_interrupts(void);
bool has_held_interrupt(void);
