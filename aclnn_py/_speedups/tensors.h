/* What survey.c and launch.c read of the binding's objects. */
#pragma once
#include "speedups.h"

#include <stdbool.h>
#include <stdint.h>

#define MOST_VALUES 1024

typedef uint64_t Word;

/* A Tensor's _packed and _span. */
typedef struct {
    int64_t rank, dtype, offset, format, storage_rank, dims[];
} Layout;
typedef struct {
    Word address, size;
} Span;

typedef struct {
    PyObject *card, *epoch, *handle, *packed, *span, *uses;
} Names;
extern Names names;

/* A bytes attribute of a Tensor, which never changes and so outlives the call. */
static inline const void* bytes_of(PyObject* tensor, PyObject* name) {
    PyObject* bytes = PyObject_GetAttr(tensor, name);
    const char* data = bytes ? PyBytes_AsString(bytes) : NULL;
    Py_XDECREF(bytes);
    return data;
}

PyObject* survey(PyObject* module, PyObject* const* given, Py_ssize_t count);
