/* Holds Ctrl-C back while an operator runs in a Python program.
 *
 * KeyboardInterrupt cannot unwind through the caller's C, which would report a failed operator
 * instead. So the first Ctrl-C waits for the call to end. A second one is let through.
 */
#include "core.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Only the main thread, where Python raises the exception, changes these. */
static struct sigaction programs_own;
static volatile sig_atomic_t held;
static pid_t holder;
static bool python_had_one;

static void on_interrupt(int number) {
    /* Another thread may have forked a child meanwhile, which inherits this handler. */
    held = !held && getpid() == holder;
    if (!held) {
        sigaction(number, &programs_own, NULL);
        raise(number);
    }
}

bool hold_interrupts(void) {
    struct sigaction now, ours = {.sa_handler = on_interrupt};
    pid_t process = getpid();
    if (syscall(SYS_gettid) != process || sigaction(SIGINT, NULL, &now)) return false;
    if (now.sa_handler == SIG_DFL || now.sa_handler == SIG_IGN || now.sa_handler == on_interrupt) {
        return false;
    }
    programs_own = now;
    holder = process;
    sigaction(SIGINT, &ours, NULL);
    python_had_one = take_python_interrupt();
    return true;
}

void release_interrupts(void) {
    struct sigaction now;
    sigaction(SIGINT, &programs_own, &now);
    if (now.sa_handler != on_interrupt) sigaction(SIGINT, &now, NULL); /* An operator changed it. */
    if (python_had_one) interrupt_python();
    if (held) {
        held = false;
        raise(SIGINT);
    }
}
