/* Work that a stream cannot do yet.
 *
 * A collective waits for other ranks, and aclrtValueWait for a write, and the host must go on
 * meanwhile. So they take a ticket, and so does all that is queued after them. A stream or an event
 * holds the ticket of the last work that precedes it. A ticket that is no longer in the table is
 * finished, as is 0.
 */
#include "core.h"

#include <pthread.h>

#define GLANCE_MS 50
/* A chip would wait for ever for a value. Here another thread has this long to write it. */
#define PATIENCE_MS 5000

typedef struct {
    Ticket ticket, after[2];
    /* Python's work is done by backlog.py, and ours by the thread that finishes what it follows. */
    bool is_pythons;
    bool (*run)(void*);
    void* argument;
    const void* stream;
} Work;

/* Sorted by ticket, so that work follows what it waits for. */
static Work* works;
static size_t work_count, work_capacity;
static Ticket last_ticket;

static void forget_works(void) { work_count = 0; }

/* A child has none of the threads that would finish them. */
__attribute__((constructor)) static void guard_forks(void) {
    pthread_atfork(NULL, NULL, forget_works);
}

static int compare_tickets(const void* ticket, const void* work) {
    Ticket ours = *(const Ticket*)ticket, theirs = ((const Work*)work)->ticket;
    return (ours > theirs) - (ours < theirs);
}

static Work* find_work(Ticket ticket, size_t count) {
    return ticket && count ? bsearch(&ticket, works, count, sizeof(Work), compare_tickets) : NULL;
}

static bool follows_any(const Work* work, size_t count) {
    return find_work(work->after[0], count) || find_work(work->after[1], count);
}

bool is_finished(Ticket ticket) { return !find_work(ticket, work_count); }

static int append(Stream* stream, Work work) {
    if (work_count == work_capacity) {
        size_t larger = work_capacity * 2 + 64;
        Work* moved = realloc(works, larger * sizeof(Work));
        REQUIRE(moved, ACL_ERROR_BAD_ALLOC, "the host is out of memory");
        works = moved;
        work_capacity = larger;
    }
    work.after[0] = stream->last;
    stream->last = work.ticket = ++last_ticket;
    works[work_count++] = work;
    return 0;
}

/* Does all that has become ready, and closes the table up. */
static void advance(void) {
    for (bool again = true; again;) {
        size_t kept = 0;
        bool is_unmet = again = false;
        for (size_t at = 0; at < work_count; at++) {
            Work work = works[at];
            if (work.is_pythons || follows_any(&work, kept)) {
                works[kept++] = work;
            } else if (work.run && !work.run(work.argument)) {
                works[kept++] = work;
                is_unmet = true;
            } else {
                free(work.argument);
                again = is_unmet; /* It may have written what an earlier one waits for. */
            }
        }
        work_count = kept;
    }
    announce_change();
}

int queue_task(Stream* stream, bool (*run)(void*), const void* argument, size_t size) {
    if (is_finished(stream->last) && run((void*)argument)) {
        if (work_count) advance();
        return 0;
    }
    void* copy = malloc(size);
    REQUIRE(copy, ACL_ERROR_BAD_ALLOC, "the host is out of memory");
    int status = append(stream, (Work){.run = run, .argument = memcpy(copy, argument, size)});
    if (status) free(copy);
    return status;
}

int queue_wait(Stream* stream, Ticket ticket) {
    return is_finished(ticket) ? 0 : append(stream, (Work){.after = {0, ticket}});
}

bool glance(bool (*holds)(uint64_t), uint64_t subject, int milliseconds) {
    LOCKED;
    struct timespec deadline = time_after(milliseconds);
    while (milliseconds && !holds(subject) && await_change(milliseconds < 0 ? NULL : &deadline)) {
    }
    return holds(subject);
}

bool wait_until(bool (*holds)(uint64_t), uint64_t subject) {
    if (glance(holds, subject, 0)) return true;
    void* python = let_python_run();
    bool held;
    while (!(held = glance(holds, subject, GLANCE_MS)) && !python_wants_to_stop()) continue;
    return_to_python(python);
    return held;
}

static bool wait_at_most(bool (*holds)(uint64_t), uint64_t subject, int milliseconds) {
    if (glance(holds, subject, 0)) return true;
    void* python = let_python_run();
    bool held = glance(holds, subject, milliseconds);
    return_to_python(python);
    return held;
}

/* Whether all the work whose turn it is waits for values. */
static bool is_stalled(void) {
    for (size_t at = 0; at < work_count; at++) {
        if (works[at].is_pythons && !follows_any(&works[at], at)) return false;
    }
    return true;
}

static bool is_finished_or_stalled(Ticket ticket) { return is_finished(ticket) || is_stalled(); }

static bool is_finished_or_moves(Ticket ticket) { return is_finished(ticket) || !is_stalled(); }

int await_ticket(const char* caller, Ticket ticket, int timeout) {
    if (!ticket) return 0;
    if (timeout > 0 && !wait_at_most(is_finished, ticket, timeout)) {
        return fail_in(caller, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                       "a collective, or a wait for a value, has not ended within %d ms", timeout);
    }
    while (wait_until(is_finished_or_stalled, ticket) && !glance(is_finished, ticket, 0)) {
        if (wait_at_most(is_finished_or_moves, ticket, PATIENCE_MS)) continue;
        return fail_in(caller, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
                       "the stream waits for a value that nothing has written, so a chip would "
                       "hang here. In torch_npu, record each ExternalEvent that it waits for, or "
                       "update the graph, for every replay");
    }
    return 0;
}

static bool has_its_turn(Ticket ticket) {
    const Work* work = find_work(ticket, work_count);
    return !work || !follows_any(work, work_count);
}

/* 0 if the stream is gone. */
ACL_API Ticket aclnnPyTakeTicket(const void* stream) {
    LOCKED;
    Stream* found = find_object(STREAM, stream);
    if (!found && find_stream("", stream, &found)) return 0;
    return append(found, (Work){.is_pythons = true, .stream = found->handle}) ? 0 : found->last;
}

ACL_API bool aclnnPyAwaitTurn(Ticket ticket, int milliseconds) {
    return glance(has_its_turn, ticket, milliseconds);
}

ACL_API void aclnnPyFinishTicket(Ticket ticket, int status, const char* text) {
    LOCKED;
    Work* work = find_work(ticket, work_count);
    if (!work) return;
    Stream* stream = find_object(STREAM, work->stream);
    if (status && stream) keep_fault(stream, status, text);
    work->is_pythons = false;
    advance();
}

/* The size of the whole backlog if this stream has any, and otherwise 0. */
ACL_API uint64_t aclnnPyBacklog(const void* stream) {
    LOCKED;
    Stream* found;
    return work_count && !find_stream("", stream, &found) && !is_finished(found->last) ? work_count
                                                                                       : 0;
}

/* False if the wait was given up. */
ACL_API bool aclnnPyDrainStream(const void* handle) {
    Ticket last = last_of_stream(handle);
    return !await_ticket("", last, -1) && glance(is_finished, last, 0);
}
