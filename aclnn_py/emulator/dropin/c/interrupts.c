/* Holds back the signals that ask a Python program to stop, while an operator runs.
 *
 * What their handlers raise, such as KeyboardInterrupt or SystemExit, cannot unwind through the
 * caller's C, which would report a failed operator instead. So the first of each kind waits for the
 * call to end. A second one is let through.
 */
#include "core.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    const int number;
    struct sigaction programs_own;
    bool replaced;
    volatile sig_atomic_t held;
} Stop;

/* Only the main thread, where Python runs its handlers, holds and releases. */
static Stop stops[] = {{.number = SIGINT}, {.number = SIGTERM}, {.number = SIGHUP}};
#define STOPS_END (stops + sizeof stops / sizeof *stops)
static volatile pid_t holder;
static Deferred deferred;

static void on_signal(int number) {
    Stop* stop = stops;
    while (stop->number != number) stop++;
    /* Another thread may have forked a child meanwhile, which inherits this handler. */
    stop->held = !stop->held && getpid() == holder;
    if (!stop->held) {
        sigaction(number, &stop->programs_own, NULL);
        raise(number);
    }
}

/* Python's handlers take no siginfo, which would not survive being raised again. */
static bool may_be_pythons(const struct sigaction* action) {
    return !(action->sa_flags & SA_SIGINFO) && action->sa_handler != SIG_DFL &&
           action->sa_handler != SIG_IGN && action->sa_handler != on_signal;
}

/* Known after the first question, as a system call costs as much as a small kernel. */
static _Thread_local pid_t this_process, this_thread;

static void forget_ids(void) { this_process = 0; }

__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(NULL, NULL, forget_ids); }

bool hold_interrupts(void) {
    if (!this_process) this_process = getpid(), this_thread = (pid_t)syscall(SYS_gettid);
    pid_t process = this_process;
    if (python_is_embedded() || this_thread != process || holder == process) return false;
    holder = process;
    for (Stop* stop = stops; stop < STOPS_END; stop++) {
        struct sigaction now, ours = {.sa_handler = on_signal};
        stop->replaced = !sigaction(stop->number, NULL, &now) && may_be_pythons(&now);
        if (!stop->replaced) continue;
        stop->programs_own = now;
        sigaction(stop->number, &ours, NULL);
    }
    deferred = defer_python_signals();
    return true;
}

bool holds_interrupts(void) { return holder == syscall(SYS_gettid); }

bool has_held_interrupt(void) {
    if (!holds_interrupts()) return false;
    for (Stop* stop = stops; stop < STOPS_END; stop++) {
        if (stop->held) return true;
    }
    return deferred.interrupt || deferred.exception;
}

void release_interrupts(void) {
    for (Stop* stop = stops; stop < STOPS_END; stop++) {
        struct sigaction now;
        if (!stop->replaced) continue;
        sigaction(stop->number, &stop->programs_own, &now);
        if (now.sa_handler != on_signal) sigaction(stop->number, &now, NULL); /* It was changed. */
    }
    holder = 0;
    resume_python_signals(deferred);
    for (Stop* stop = stops; stop < STOPS_END; stop++) {
        if (!stop->held) continue;
        stop->held = false;
        raise(stop->number);
    }
}
