/* The module, and the way from NumPy's arrays to the loops. */
#include "speedups.h"

#include "loops/loops.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* Elements. Less work is done before another thread could have taken the GIL. */
#define BRIEF 4096

/* What an array's __array_struct__ holds. Python 3.10's stable ABI has no buffers. */
typedef struct {
    int two, rank;
    char kind;
    int width, flags;
    Py_ssize_t *shape, *strides;
    char* data;
} Interface;
#define NOT_SWAPPED 0x200

/* The caller's reference keeps the data alive. None leaves `array` empty. */
static bool read_array(PyObject* object, Array* array) {
    *array = (Array){0};
    if (object == Py_None) return true;
    PyObject* capsule = PyObject_GetAttrString(object, "__array_struct__");
    const Interface* found = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    bool fits = found && found->rank <= MAX_RANK && (found->flags & NOT_SWAPPED) &&
                (found->width == 2 || (found->width == 4 && found->kind == 'f')) &&
                (found->kind == 'f' || found->kind == 'V');
    if (fits) {
        array->data = found->data;
        array->rank = found->rank;
        array->kind = found->width == 4 ? FLOAT32 : found->kind == 'f' ? FLOAT16 : BFLOAT16;
        for (int axis = 0; axis < found->rank; axis++) {
            array->shape[axis] = found->shape[axis];
            array->strides[axis] = found->strides[axis];
        }
    }
    Py_XDECREF(capsule);
    return fits;
}

static PyObject* run(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
    (void)module;
    const Loop* loop = count && PyUnicode_Check(arguments[0]) ? LOOPS : NULL;
    while (loop && loop->name && PyUnicode_CompareWithASCIIString(arguments[0], loop->name)) loop++;
    if (!loop || !loop->name || count != 1 + loop->arrays + loop->numbers) {
        return PyErr_Format(PyExc_TypeError, "no loop has this name and number of arguments");
    }
    Array arrays[MAX_OPERANDS];
    double numbers[MAX_OPERANDS];
    bool is_brief = true;
    for (int at = 0; at < loop->arrays; at++) {
        if (!read_array(arguments[1 + at], &arrays[at])) {
            return PyErr_Occurred() ? NULL : PyBool_FromLong(false);
        }
        is_brief &= size_of(&arrays[at]) < BRIEF;
    }
    for (int at = 0; at < loop->numbers; at++) {
        numbers[at] = PyFloat_AsDouble(arguments[1 + loop->arrays + at]);
        if (PyErr_Occurred()) return NULL;
    }
    PyThreadState* thread = is_brief ? NULL : PyEval_SaveThread();
    bool done = loop->run(arrays, numbers);
    if (thread) PyEval_RestoreThread(thread);
    return PyBool_FromLong(done);
}

/* The instructions that the loops were compiled for, if this processor has them. */
static const char* vectors(void) {
#if defined(__x86_64__)
    unsigned a, b, features, d;
    bool has_f16c = __get_cpuid(1, &a, &b, &features, &d) && (features & bit_F16C);
    return has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? "AVX2" : "";
#else
    return "NEON";
#endif
}

static PyMethodDef functions[] = {
    {"run", (PyCFunction)(void (*)(void))run, METH_FASTCALL, NULL},
    {0},
};

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {
        PyModuleDef_HEAD_INIT, .m_name = "_native", .m_size = -1, .m_methods = functions};
    PyObject* module = PyModule_Create(&definition);
    if (module && (PyModule_AddStringConstant(module, "VECTORS", vectors()) ||
                   add_launch_functions(module) ||
                   PyModule_AddIntConstant(module, "CHECKSUM", CHECKSUM))) {
        Py_CLEAR(module);
    }
    return module;
}
