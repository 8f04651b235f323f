/* The way into Python, for operators, executors and graphs. No lock is held on it. */
#include "core.h"

#include <stdatomic.h>

#include "forward.h"

typedef int (*Forward)(const char* function, Arguments* arguments);
typedef int (*Launch)(const char* function, uint64_t workspace, uint64_t size, uint64_t executor,
                      uint64_t stream);

typedef int (*Repeat)(const uint64_t* words, size_t size, uint64_t stream);

static _Atomic(Forward) forward;
static _Atomic(Repeat) repeat;
static _Atomic(Launch) launch;
static _Thread_local bool interrupted;

/* Called by bridge.py when it is ready. */
ACL_API void aclnnPyConnect(Forward forward_to, Launch launch_by, Repeat repeat_by) {
    repeat = repeat_by;
    launch = launch_by;
    forward = forward_to;
}

/* A KeyboardInterrupt that did fail a call is raised again when Python has been left. */
ACL_API void aclnnPyInterrupted(void) { interrupted = true; }

/* Python keeps memory to the end, which a program built with -fsanitize would be blamed for. */
ACL_API void __lsan_disable(void) __attribute__((weak));
ACL_API void __lsan_enable(void) __attribute__((weak));

static int leave_python(int status, bool holding) {
    if (__lsan_enable) __lsan_enable();
    if (holding) release_interrupts();
    if (interrupted) interrupt_python();
    interrupted = false;
    return status;
}

static int enter_python(const char* function, bool* holding) {
    if (__lsan_disable) __lsan_disable();
    int status = forward ? check_python(function) : start_python(function);
    if (status) return leave_python(status, false);
    *holding = hold_interrupts();
    return 0;
}

static int forward_call(const char* function, Arguments* arguments) {
    bool holding = false;
    TRY(enter_python(function, &holding));
    return leave_python(forward(function, arguments), holding);
}

/* Writes one word for each letter of `classes`: 'f' or 'd' for a float, else an integer. */
void aclnnPyReadArguments(Arguments* arguments, const char* classes, uint64_t* words) {
    int integers = 0, floats = 0, named = INTEGER_REGISTERS;
    va_list stack;
    if (arguments->stack) va_copy(stack, *arguments->stack);
    for (; *classes; classes++, words++) {
        bool is_float = *classes == 'f' || *classes == 'd';
        if (!is_float && integers < INTEGER_REGISTERS) {
            *words = arguments->integers[integers++];
        } else if (is_float && floats < FLOAT_REGISTERS) {
            memcpy(words, &arguments->floats[floats++], sizeof *words);
        } else if (named < 8) {
            *words = arguments->integers[named++]; /* The first words of x86-64's stack. */
        } else {
            *words = va_arg(stack, uint64_t);
        }
    }
    if (arguments->stack) va_end(stack);
}

int aclnnPyForward(REGISTERS, const char* function, va_list* stack) {
    Arguments arguments = {
        {i0, i1, i2, i3, i4, i5, i6, i7}, {f0, f1, f2, f3, f4, f5, f6, f7}, stack};
    return answers_phase_one(function, &arguments) ? 0 : forward_call(function, &arguments);
}

int aclnnPyLaunch(uint64_t workspace, uint64_t size, uint64_t executor, uint64_t stream,
                  const char* function) {
    bool holding = false;
    TRY(enter_python(function, &holding));
    Loans loans;
    begin_loans(&loans);
    uint64_t words[1 + MAX_OPERANDS];
    size_t count = prepare_repeat(function, &(Launching){workspace, size, executor, stream}, words);
    int status = count ? repeat(words, count * sizeof *words, stream)
                       : launch(function, workspace, size, executor, stream);
    end_loans(&loans);
    return leave_python(status, holding);
}

int ask_python(const char* function, const void* first, const void* second) {
    Arguments arguments = {.integers = {(uintptr_t)first, (uintptr_t)second}};
    return forward_call(function, &arguments);
}

/* 1 for an operator that is emulated, 0 for one whose functions only refuse. */
ACL_API int aclnnPyIsEmulated(const char* name) {
    return name && !ask_python(__func__, name, NULL);
}

/* Either phase of an emulated operator, or NULL. Unlike dlsym, it finds those that were registered
 * after the libraries were built. */
ACL_API void* aclnnPyFindOperator(const char* symbol) {
    void* address = NULL;
    if (symbol) ask_python(__func__, symbol, &address);
    return address;
}
