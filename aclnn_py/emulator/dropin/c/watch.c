/* For a job that is watched (emulator/watch): its journal, and in a preflight its hollow memory.
 *
 * Hollow memory costs the host only the pages that are touched. On a device it has a mark for each
 * byte, which is 1 where the byte holds what a chip would have there.
 */
#include "core.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

/* As in watch/sketch.py. */
#define SMALL (1 << 20)

static _Thread_local uint64_t copies_to_host;

/* Under the lock. One write for each line, so that a process which is killed has lost nothing. */
static void write_line(const char* line) {
    static int file = -1;
    static pid_t owner;
    if (owner != getpid()) {
        char path[PATH_MAX + 32];
        snprintf(path, sizeof path, "%s/XXXXXX.journal", settings()->journal);
        file = mkostemps(path, (int)strlen(".journal"), O_APPEND | O_CLOEXEC);
        owner = getpid();
    }
    if (file < 0 || write(file, line, strlen(line)) == (ssize_t)strlen(line)) return;
    /* A report that lacks findings would say that all is well. */
    perror("aclnn-py: cannot write the job's journal");
    _exit(125);
}

ACL_API void aclnnPyJournal(const char* line) {
    LOCKED;
    write_line(line);
}

void note_memory(char what, int device, size_t bytes) {
    if (!settings()->journal[0]) return;
    char line[64];
    snprintf(line, sizeof line, "%c %d %zu\n", what, device, bytes);
    write_line(line);
}

/* torch_npu keeps freed blocks until an allocation fails; then it frees them and tries again. So
 * a preflight refuses once before each new peak near the card's size, or the peak would count
 * them. During a capture it cannot free them. */
bool asks_for_cached_blocks(int device, size_t total) {
    static size_t peaks[MAX_DEVICES];
    static _Thread_local bool has_asked;
    for (void* each = next_handle(DETOUR, NULL); each; each = next_handle(DETOUR, each)) {
        if (find_detour(CAPTURE, each)) return false;
    }
    has_asked = !has_asked && total > peaks[device] && total > settings()->memory / 10 * 9;
    if (!has_asked && total > peaks[device]) peaks[device] = total;
    return has_asked;
}

/* Zeros, which take no memory where they fill a page. */
static void blank(char* data, size_t count) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), start = (uintptr_t)data;
    uintptr_t first = (start + page - 1) / page * page, end = (start + count) / page * page;
    if (first >= end || madvise((void*)first, end - first, MADV_DONTNEED)) {
        memset(data, 0, count);
    } else {
        memset(data, 0, first - start);
        memset((void*)end, 0, start + count - end);
    }
}

static bool is_computed(const Location* at, size_t count) {
    return !at->marks || !memchr(at->marks, 0, count);
}

bool skips_transfer(const Location* to, const Location* from, size_t count) {
    if (!settings()->preflight || !(to->marks || from->marks)) return false;
    bool skips = count > SMALL && !(from->marks && is_computed(from, count));
    if (skips) blank(to->data, count);
    if (!to->marks) return skips;
    if (skips) {
        blank(to->marks, count);
    } else if (from->marks) {
        memmove(to->marks, from->marks, count);
    } else {
        memset(to->marks, 1, count);
    }
    return skips;
}

void note_transfer(const Location* to, const Location* from, size_t count) {
    if (!settings()->journal[0] || (to->place == ON_DEVICE) == (from->place == ON_DEVICE)) return;
    if (!from->data) return;
    copies_to_host += from->place == ON_DEVICE;
    ask_python("aclnnPyNoteCopy", (void*)count, (void*)(uintptr_t)!is_computed(from, count));
}

ACL_API uint64_t aclnnPyCopiesToHost(void) { return copies_to_host; }

ACL_API void* aclnnPyMarksOf(const void* address) {
    LOCKED;
    Location at;
    return locate(__func__, "it", address, 0, &at) ? NULL : at.marks;
}

/* These bytes no longer count as computed. With `wholly` they also become zeros. */
ACL_API void aclnnPyForget(const void* address, uint64_t count, bool wholly) {
    LOCKED;
    Location at;
    if (locate(__func__, "it", address, count, &at) || !at.marks) return;
    blank(at.marks, count);
    if (wholly) blank(at.data, count);
}

/* The opposite, for bytes whose values do not matter. */
ACL_API void aclnnPyTrust(const void* address, uint64_t count) {
    LOCKED;
    Location at;
    if (count > 16 * SMALL || locate(__func__, "it", address, count, &at) || !at.marks) return;
    memset(at.marks, 1, count);
}
