/* Starts bridge.py: in the process's own Python if it has one, and otherwise in an embedded one.
 *
 * Python's functions are found by name, so one build serves every version and needs no headers.
 */
#include "core.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FAILED ACLNN_ERR_INNER

/* Python's PyPreConfig, with room to grow, and PyStatus. */
typedef struct {
    int kind, parse_argv, isolated, use_environment;
    int configure_locale, coerce_c_locale, coerce_c_locale_warn, utf8_mode;
    int others[32];
} PreConfig;

typedef struct {
    int kind;
    const char *function, *message;
    int exit_code;
} Outcome;

static struct {
    int (*Py_IsInitialized)(void);
    void (*PyPreConfig_InitPythonConfig)(PreConfig*);
    Outcome (*Py_PreInitialize)(const PreConfig*);
    wchar_t* (*Py_DecodeLocale)(const char*, size_t*);
    void (*Py_SetProgramName)(const wchar_t*);
    void (*Py_InitializeEx)(int);
    void* (*PyEval_SaveThread)(void);
    int (*PyGILState_Ensure)(void);
    void (*PyGILState_Release)(int);
    int (*PyGILState_Check)(void);
    void (*PyEval_RestoreThread)(void*);
    int (*PyErr_CheckSignals)(void);
    int (*PyRun_SimpleString)(const char*);
    void* (*PyImport_ImportModule)(const char*);
    void* (*PyObject_CallMethod)(void*, const char*, const char*, ...);
    void* (*PyObject_Repr)(void*);
    const char* (*PyUnicode_AsUTF8)(void*);
    void (*PyErr_Fetch)(void**, void**, void**);
    void (*PyErr_Restore)(void*, void*, void*);
    void (*PyErr_NormalizeException)(void**, void**, void**);
    int (*PyErr_ExceptionMatches)(void*);
    void (*PyErr_Clear)(void);
    void (*PyErr_SetInterrupt)(void);
    int (*PyOS_InterruptOccurred)(void);
    int (*Py_MakePendingCalls)(void);
    int (*Py_AddPendingCall)(int (*)(void*), void*);
    void** PyExc_KeyboardInterrupt;
    void (*Py_DecRef)(void*);
} py;

static pthread_once_t found_once = PTHREAD_ONCE_INIT;
static char own_path[PATH_MAX];
static int embedded;
static bool forked;
static atomic_bool a_wait_was_stopped;
static char problem[MESSAGE_SIZE];

/* Now, because the program may change its working directory. */
__attribute__((constructor)) static void find_own_path(void) {
    Dl_info info;
    if (!dladdr(own_path, &info) || !realpath(info.dli_fname, own_path)) own_path[0] = '\0';
}

static int import_advice(void* unused) {
    (void)unused;
    void* (*import)(const char*);
    void (*clear)(void);
    *(void**)&import = dlsym(RTLD_DEFAULT, "PyImport_ImportModule");
    *(void**)&clear = dlsym(RTLD_DEFAULT, "PyErr_Clear");
    /* If this Python lacks our package, the first operator says so. */
    if (!import("aclnn_py.emulator.dropin.advice")) clear();
    return 0;
}

/* Once the program's Python is back from loading us, which is before torch_npu's own set-up. */
__attribute__((constructor)) static void offer_advice(void) {
    int (*is_initialized)(void), (*add_call)(int (*)(void*), void*);
    *(void**)&is_initialized = dlsym(RTLD_DEFAULT, "Py_IsInitialized");
    *(void**)&add_call = dlsym(RTLD_DEFAULT, "Py_AddPendingCall");
    if (is_initialized && add_call && is_initialized()) add_call(import_advice, NULL);
}

static bool bind_functions(void* library) {
#define BIND(name) (*(void**)& py.name = dlsym(library, #name))
    return BIND(Py_IsInitialized) && BIND(Py_DecodeLocale) && BIND(Py_SetProgramName) &&
           BIND(Py_InitializeEx) && BIND(PyEval_SaveThread) && BIND(PyGILState_Ensure) &&
           BIND(PyGILState_Release) && BIND(PyRun_SimpleString) && BIND(PyImport_ImportModule) &&
           BIND(PyObject_CallMethod) && BIND(PyObject_Repr) && BIND(PyUnicode_AsUTF8) &&
           BIND(PyErr_Fetch) && BIND(PyErr_NormalizeException) && BIND(PyErr_ExceptionMatches) &&
           BIND(PyErr_Clear) && BIND(PyErr_SetInterrupt) && BIND(PyExc_KeyboardInterrupt) &&
           BIND(PyOS_InterruptOccurred) && BIND(Py_DecRef) && BIND(PyErr_Restore) &&
           BIND(Py_MakePendingCalls) && BIND(Py_AddPendingCall) &&
           BIND(PyPreConfig_InitPythonConfig) && BIND(Py_PreInitialize) &&
           BIND(PyGILState_Check) && BIND(PyEval_RestoreThread) && BIND(PyErr_CheckSignals);
}

/* The installation's file `python` holds two paths, each ended by NUL: the interpreter that made
 * it, and that interpreter's shared library (empty if it has none). */
static bool read_paths(char* paths, size_t size) {
    char path[PATH_MAX + 16];
    const char* name = strrchr(own_path, '/');
    snprintf(path, sizeof path, "%.*s/../python", name ? (int)(name - own_path) : 0, own_path);
    FILE* file = fopen(path, "rb");
    if (!file) return false;
    size_t length = fread(paths, 1, size - 2, file);
    fclose(file);
    return length > 0;
}

static void note_fork(void) { forked = true; }

static void initialise(const char* interpreter) {
    /* Python would take over Ctrl-C and the locale, which belong to the program. */
    struct sigaction on_interrupt;
    sigaction(SIGINT, NULL, &on_interrupt);
    PreConfig config;
    py.PyPreConfig_InitPythonConfig(&config);
    config.configure_locale = 0;
    config.utf8_mode = 1; /* Any path then survives, even in the C locale. */
    Outcome outcome = py.Py_PreInitialize(&config);
    if (outcome.kind) {
        snprintf(problem, sizeof problem, "cannot embed Python: %.2000s", outcome.message);
        return;
    }
    /* The interpreter's path is how Python finds its virtual environment. */
    py.Py_SetProgramName(py.Py_DecodeLocale(interpreter, NULL));
    py.Py_InitializeEx(0);
    /* `signal` takes Ctrl-C when first imported. Nothing will flush a buffer at exit. */
    py.PyRun_SimpleString(
        "import signal, sys\n"
        "if sys.stdout: sys.stdout.reconfigure(write_through=True, "
        "line_buffering=True)");
    py.PyEval_SaveThread();
    sigaction(SIGINT, &on_interrupt, NULL);
}

static void find_python(void) {
    bool present = bind_functions(RTLD_DEFAULT);
    if (present && py.Py_IsInitialized()) return;
    static char paths[2 * PATH_MAX + 2];
    if (!read_paths(paths, sizeof paths)) {
        snprintf(problem, sizeof problem, "%.1000s was moved out of its installation", own_path);
        return;
    }
    const char* library = paths + strlen(paths) + 1;
    if (!present && !library[0]) {
        snprintf(problem, sizeof problem,
                 "a C program runs the operators in an embedded Python, but %.1000s has no shared "
                 "library. Install it (Debian and Ubuntu: libpython3-dev), or use a Python that "
                 "was built with --enable-shared",
                 paths);
        return;
    }
    /* Extension modules expect Python's symbols to be global. */
    void* handle = present ? NULL : dlopen(library, RTLD_NOW | RTLD_GLOBAL);
    if (!present && (!handle || !bind_functions(handle))) {
        snprintf(problem, sizeof problem, "cannot embed Python: %.2000s", dlerror());
        return;
    }
    embedded = 1;
    pthread_atfork(NULL, NULL, note_fork);
    initialise(paths);
}

static int report_exception(const char* caller) {
    bool interrupted = py.PyErr_ExceptionMatches(*py.PyExc_KeyboardInterrupt);
    void *type, *value, *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    py.PyErr_NormalizeException(&type, &value, &traceback);
    void* repr = py.PyObject_Repr(value);
    const char* text = repr ? py.PyUnicode_AsUTF8(repr) : NULL;
    fail_in(caller, FAILED,
            "the emulator did not start: %s. The Python that runs the program needs the aclnn-py "
            "that launched it, and any plugins, in its own environment",
            text ? text : "an exception");
    py.PyErr_Clear();
    void* objects[] = {repr, type, value, traceback};
    for (int at = 0; at < 4; at++) py.Py_DecRef(objects[at]);
    if (interrupted) interrupt_python();
    return FAILED;
}

static int connect_bridge(const char* caller) {
    int state = py.PyGILState_Ensure();
    void* bridge = py.PyImport_ImportModule("aclnn_py.emulator.dropin.bridge");
    void* result =
        bridge ? py.PyObject_CallMethod(bridge, "connect", "yi", own_path, embedded) : NULL;
    int status = result ? 0 : report_exception(caller);
    py.Py_DecRef(result);
    py.Py_DecRef(bridge);
    py.PyGILState_Release(state);
    return status;
}

/* Whether a Python that has started can still be entered. */
int check_python(const char* caller) {
    if (forked) {
        return fail_in(caller, ACLNN_ERR_RUNTIME_ERROR,
                       "this process was forked after its parent called an operator, which neither "
                       "CANN nor an embedded Python survives; fork earlier, or exec");
    }
    return py.Py_IsInitialized() ? 0 : fail_in(caller, FAILED, "Python has shut down");
}

int start_python(const char* caller) {
    static atomic_flag told = ATOMIC_FLAG_INIT;
    pthread_once(&found_once, find_python);
    int status = problem[0] ? fail_in(caller, FAILED, "%s", problem) : check_python(caller);
    if (!status) {
        bool holding = hold_interrupts();
        status = connect_bridge(caller);
        if (holding) release_interrupts();
    }
    /* Many C programs print only the status, which would not lead anyone to the cause. */
    if (status && !atomic_flag_test_and_set(&told)) fprintf(stderr, "aclnn-py: %s\n", peek_error());
    return status;
}

bool python_is_embedded(void) { return embedded; }

void interrupt_python(void) { py.PyErr_SetInterrupt(); }

static void** take_exception(void) {
    void** parts = malloc(3 * sizeof *parts);
    if (parts) py.PyErr_Fetch(&parts[0], &parts[1], &parts[2]);
    py.PyErr_Clear();
    return parts;
}

/* Only Ctrl-C can be taken back. The other handlers run now, where their exception can be kept. */
Deferred defer_python_signals(void) {
    int state = py.PyGILState_Ensure();
    Deferred deferred = {.interrupt = py.PyOS_InterruptOccurred()};
    if (py.Py_MakePendingCalls()) deferred.exception = take_exception();
    py.PyGILState_Release(state);
    return deferred;
}

static int raise_again(void* exception) {
    void** parts = exception;
    py.PyErr_Restore(parts[0], parts[1], parts[2]);
    free(parts);
    return -1;
}

void resume_python_signals(Deferred deferred) {
    if (deferred.interrupt) interrupt_python();
    if (deferred.exception) py.Py_AddPendingCall(raise_again, deferred.exception);
}

void* let_python_run(void) {
    bool has_gil = py.PyGILState_Check && py.Py_IsInitialized() && py.PyGILState_Check();
    return has_gil ? py.PyEval_SaveThread() : NULL;
}

void return_to_python(void* state) {
    if (state) py.PyEval_RestoreThread(state);
}

bool python_wants_to_stop(void) {
    if (!py.PyErr_CheckSignals) return false; /* No call has needed it yet. */
    if (!py.Py_IsInitialized()) return true;
    if (embedded || syscall(SYS_gettid) != getpid()) return false;
    bool stops = has_held_interrupt();
    if (!holds_interrupts()) {
        int state = py.PyGILState_Ensure();
        stops = py.PyErr_CheckSignals();
        if (stops) resume_python_signals((Deferred){.exception = take_exception()});
        py.PyGILState_Release(state);
    }
    a_wait_was_stopped = stops;
    return stops;
}

/* Whether a signal waits for the running call to end, or has ended the last long wait. */
ACL_API bool aclnnPyIsStopping(void) { return has_held_interrupt() || a_wait_was_stopped; }
