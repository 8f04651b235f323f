/* Marshals a launch. binding/prepared.py writes the recipes, and defines what is done here. */
#include "tensors.h"

#include <string.h>

#define MOST_WORDS 64
#define MOST_REALS 8

typedef int (*Function)(Word);

/* A step gives one value: `first` as an integer or as the bits of a real; a descriptor for the
 * tensor at place `first`; the value of an earlier step again; create(first, second); or a list
 * that takes over the values of the `first` steps before it. */
enum { INTEGER, REAL, TENSOR, AGAIN, CREATE, LIST };
typedef struct {
    Word kind, first, second;
    Word (*create)(Word, Word);
    Function destroy;
} Step;

typedef struct {
    int (*get_current)(Word*);
    Word handle;
} Context;

typedef int (*PhaseTwo)(Word workspace, Word size, Word executor, Word stream);

typedef struct {
    Context context;
    PhaseTwo phase_two;
    /* The ABIs that CANN exists for pass reals and integers apart, and the caller clears the
     * stack. So any phase one finds its own arguments among these. */
    int (*phase_one)(double, double, double, double, double, double, double, double, ...);
    Word (*create_tensor)(const int64_t*, Word, int, const int64_t*, int64_t, int, const int64_t*,
                          Word, Word);
    void (*drop_cache_key)(void);
    Function make_repeatable, destroy_executor;
    Word count;
    Step steps[];
} Recipe;

Names names;

static bool is_current(const Context* context) {
    Word current = 0;
    return !context->get_current(&current) && current == context->handle;
}

/* ---- launch(recipe, tensors, queue, posted, between) ---- */

enum { NO_CONTEXT, CREATING, PHASE_ONE, PHASE_TWO, DESTROYING };

typedef struct {
    const Recipe* recipe;
    const Layout* layouts[MOST_VALUES];
    Word addresses[MOST_VALUES], values[MOST_VALUES];
    /* The steps that were made, and whether each one's value went into a list. */
    Word made;
    bool is_member[MOST_VALUES];
    Word size, executor;
    int stage, status;
} Launch;

static Word value_of(Launch* launch, const Step* step) {
    Word* here = launch->values + launch->made;
    if (step->kind == TENSOR) {
        const Layout* tensor = launch->layouts[step->first];
        const int64_t *dims = tensor->dims, rank = tensor->rank;
        return launch->recipe->create_tensor(dims, rank, tensor->dtype, dims + rank, tensor->offset,
                                             tensor->format, dims + 2 * rank, tensor->storage_rank,
                                             launch->addresses[step->first]);
    }
    if (step->kind == LIST) {
        Word list = step->create((Word)(here - step->first), step->first);
        if (list) memset(launch->is_member + launch->made - step->first, true, step->first);
        return list;
    }
    if (step->kind == CREATE) return step->create(step->first, step->second);
    return step->kind == AGAIN ? launch->values[step->first] : step->first;
}

#define EIGHT(a, i) a[i], a[i + 1], a[i + 2], a[i + 3], a[i + 4], a[i + 5], a[i + 6], a[i + 7]

/* Says whether phase one has accepted the call. */
static bool plan(Launch* launch) {
    const Recipe* recipe = launch->recipe;
    if (!is_current(&recipe->context)) return false;
    launch->stage = CREATING;
    for (const Step* step = recipe->steps; launch->made < recipe->count; step++, launch->made++) {
        launch->is_member[launch->made] = false;
        if (!(launch->values[launch->made] = value_of(launch, step)) && step->destroy) return false;
    }
    Word words[MOST_WORDS] = {0}, *word = words;
    double reals[MOST_REALS] = {0}, *real = reals;
    for (Word at = 0; at < recipe->count; at++) {
        void* place = recipe->steps[at].kind == REAL ? (void*)real++
                      : launch->is_member[at]        ? NULL
                                                     : word++;
        if (place) memcpy(place, &launch->values[at], sizeof(Word));
    }
    word[0] = (Word)&launch->size, word[1] = (Word)&launch->executor;
    if (recipe->drop_cache_key) recipe->drop_cache_key();
    launch->stage = PHASE_ONE;
    launch->status = recipe->phase_one(EIGHT(reals, 0), EIGHT(words, 0), EIGHT(words, 8),
                                       EIGHT(words, 16), EIGHT(words, 24), EIGHT(words, 32),
                                       EIGHT(words, 40), EIGHT(words, 48), EIGHT(words, 56));
    return !launch->status;
}

static void destroy_values(Launch* launch) {
    for (Word at = 0; at < launch->made; at++) {
        Function destroy = launch->recipe->steps[at].destroy;
        int status = destroy && !launch->is_member[at] ? destroy(launch->values[at]) : 0;
        if (status && !launch->status && launch->stage == PHASE_TWO) {
            launch->stage = DESTROYING, launch->status = status;
        }
    }
}

static Word word_of(PyObject* owned) {
    Word word = owned ? PyLong_AsUnsignedLongLong(owned) : 0;
    Py_XDECREF(owned);
    return word;
}

/* Anything with `_uses`: each tensor, and the workspace. */
static bool note_uses(PyObject* users, PyObject* queue) {
    PyObject* epoch = PyObject_GetAttr(queue, names.epoch);
    bool noted = epoch;
    for (Py_ssize_t at = 0, count = PyList_Size(users); noted && at < count; at++) {
        PyObject* uses = PyObject_GetAttr(PyList_GetItem(users, at), names.uses);
        noted = uses && !PyObject_SetItem(uses, queue, epoch);
        Py_XDECREF(uses);
    }
    Py_XDECREF(epoch);
    return noted;
}

/* Gives None, or the stage that failed and its status. If a workspace is needed or the emulator
 * has posted something, between(size, tensors, queue) is asked for the workspace's address. */
static PyObject* launch(PyObject* module, PyObject* const* given, Py_ssize_t count) {
    (void)module;
    if (count != 5 || !PyBytes_Check(given[0]) || !PyList_Check(given[1]) ||
        PyList_Size(given[1]) > MOST_VALUES) {
        return PyErr_Format(PyExc_TypeError, "launch takes a recipe, a short list and three more");
    }
    PyObject *tensors = given[1], *queue = given[2], *posted = given[3], *between = given[4];
    Launch it;
    const Recipe* recipe = it.recipe = (const Recipe*)PyBytes_AsString(given[0]);
    it.made = it.size = it.executor = it.status = 0, it.stage = NO_CONTEXT;
    for (Py_ssize_t at = 0, size = PyList_Size(tensors); at < size; at++) {
        PyObject* tensor = PyList_GetItem(tensors, at);
        const Span* span = bytes_of(tensor, names.span);
        if (!span || !(it.layouts[at] = bytes_of(tensor, names.packed))) return NULL;
        it.addresses[at] = span->address;
    }
    Word stream = word_of(PyObject_GetAttr(queue, names.handle)), workspace = 0;
    if (PyErr_Occurred()) return NULL;

    PyThreadState* thread = PyEval_SaveThread();
    bool is_planned = plan(&it);
    PyEval_RestoreThread(thread);
    if (is_planned && (it.size || PyDict_Size(posted))) {
        workspace = word_of(PyObject_CallFunction(between, "KOO", it.size, tensors, queue));
    }
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback); /* the emulator's functions run Python */

    thread = PyEval_SaveThread();
    if (is_planned && type) {
        if (recipe->make_repeatable) recipe->make_repeatable(it.executor);
        recipe->destroy_executor(it.executor);
    } else if (is_planned) {
        it.stage = PHASE_TWO;
        it.status = recipe->phase_two(workspace, it.size, it.executor, stream);
    }
    destroy_values(&it);
    PyEval_RestoreThread(thread);

    PyErr_Restore(type, error, traceback);
    if (type || (is_planned && !note_uses(tensors, queue))) return NULL;
    return is_planned && !it.status ? Py_NewRef(Py_None) : Py_BuildValue("ii", it.stage, it.status);
}

/* ---- rerun(recipe): a plan's phase two. Gives its status, or None in another context. ---- */

static PyObject* rerun(PyObject* module, PyObject* recipe) {
    (void)module;
    const struct {
        Context context;
        PhaseTwo phase_two;
        Word workspace, size, executor, stream;
    }* it = (const void*)PyBytes_AsString(recipe);
    if (!it) return NULL;
    PyThreadState* thread = PyEval_SaveThread();
    bool can_run = is_current(&it->context);
    int status = can_run ? it->phase_two(it->workspace, it->size, it->executor, it->stream) : 0;
    PyEval_RestoreThread(thread);
    return can_run ? PyLong_FromLong(status) : Py_NewRef(Py_None);
}

int add_launch_functions(PyObject* module) {
    static PyMethodDef functions[] = {
        {"survey", (PyCFunction)(void (*)(void))survey, METH_FASTCALL, NULL},
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
        {"launch", (PyCFunction)(void (*)(void))launch, METH_FASTCALL, NULL},
        {"rerun", rerun, METH_O, NULL},
#endif
        {0},
    };
    bool named = (names.card = PyUnicode_InternFromString("_card")) &&
                 (names.epoch = PyUnicode_InternFromString("epoch")) &&
                 (names.handle = PyUnicode_InternFromString("handle")) &&
                 (names.packed = PyUnicode_InternFromString("_packed")) &&
                 (names.span = PyUnicode_InternFromString("_span")) &&
                 (names.uses = PyUnicode_InternFromString("_uses"));
    return named ? PyModule_AddFunctions(module, functions) : -1;
}
