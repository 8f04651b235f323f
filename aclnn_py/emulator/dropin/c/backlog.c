/* Work that a stream cannot do yet.
 *
 * A collective waits for other ranks, and the host must go on meanwhile. So it takes a ticket, and
 * so does all that is queued after it. A stream or an event holds the ticket of the last work that
 * precedes it. A ticket that is no longer in the table is finished, as is 0.
 */
#include "core.h"

#include <pthread.h>

#define GLANCE_MS 50

typedef struct {
    Ticket ticket, after[2];
    /* Python's work is done by backlog.py, and ours by the thread that finishes what it follows. */
    bool is_pythons;
    void (*run)(void*);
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

int queue_task(Stream* stream, void (*run)(void*), const void* argument, size_t size) {
    if (is_finished(stream->last)) {
        run((void*)argument);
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

/* Does all that has become ready, and closes the table up. */
static void advance(void) {
    size_t kept = 0;
    for (size_t at = 0; at < work_count; at++) {
        Work work = works[at];
        if (work.is_pythons || follows_any(&work, kept)) {
            works[kept++] = work;
        } else if (work.run) {
            work.run(work.argument);
            free(work.argument);
        }
    }
    work_count = kept;
    announce_change();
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

bool wait_for(Ticket ticket) { return !ticket || wait_until(is_finished, ticket); }

bool wait_at_most(Ticket ticket, int milliseconds) {
    if (glance(is_finished, ticket, 0)) return true;
    void* python = let_python_run();
    bool finished = glance(is_finished, ticket, milliseconds);
    return_to_python(python);
    return finished;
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
