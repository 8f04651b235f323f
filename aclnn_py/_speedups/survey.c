/* survey(Tensor, plain types, args, kwargs), as binding/prepared.py defines it. */
#include "tensors.h"

typedef struct {
    PyObject *values[MOST_VALUES], *key, *tensors;
    Py_ssize_t count;
} Survey;

/* These three give 1, or 0 for a call that has no key, or -1 with an exception. */
static int note(Survey* survey, PyObject* first, PyObject* owned) {
    bool failed = !owned || (first && PyList_Append(survey->key, first)) ||
                  PyList_Append(survey->key, owned);
    Py_XDECREF(owned);
    return failed ? -1 : 1;
}

static int note_value(Survey* survey, PyObject* value, PyObject* tensor_type, PyObject* plain) {
    PyObject* type = (PyObject*)Py_TYPE(value);
    if (type == tensor_type) {
        for (Py_ssize_t at = 0, seen = PyList_Size(survey->tensors); at < seen; at++) {
            if (PyList_GetItem(survey->tensors, at) == value) {
                return note(survey, NULL, PyLong_FromSsize_t(at));
            }
        }
        if (PyList_Append(survey->tensors, value)) return -1;
        return note(survey, NULL, PyObject_GetAttr(value, names.packed));
    }
    if (PyTuple_CheckExact(value) || PyList_CheckExact(value)) {
        Py_ssize_t size = PySequence_Size(value);
        if (survey->count + size > MOST_VALUES) return 0;
        for (Py_ssize_t at = 0; at < size; at++) {
            survey->values[survey->count++] = PySequence_GetItem(value, at);
        }
        return note(survey, type, PyLong_FromSsize_t(size));
    }
    if (PyFloat_CheckExact(value)) {
        bool is_zero = !PyFloat_AsDouble(value);
        return note(survey, type, is_zero ? PyObject_Repr(value) : Py_NewRef(value));
    }
    int is_plain = PyLong_Check(value) || value == Py_None ? 1 : PyObject_IsInstance(value, plain);
    return is_plain > 0 ? note(survey, type, Py_NewRef(value)) : is_plain;
}

static int note_memory(Survey* survey) {
    const Span* spans[MOST_VALUES];
    PyObject* card = NULL;
    bool overlap = false;
    Py_ssize_t count = PyList_Size(survey->tensors);
    for (Py_ssize_t at = 0; at < count; at++) {
        PyObject* tensor = PyList_GetItem(survey->tensors, at);
        const Span* span = spans[at] = bytes_of(tensor, names.span);
        PyObject* own = span ? PyObject_GetAttr(tensor, names.card) : NULL;
        if (!own) return -1;
        Py_DECREF(own);
        if (card && card != own) return 0;
        card = own;
        for (const Span** other = spans; other < spans + at; other++) {
            overlap |= span->address < (*other)->address + (*other)->size &&
                       (*other)->address < span->address + span->size;
        }
    }
    int outcome = card ? note(survey, NULL, Py_NewRef(card)) : 0;
    for (Py_ssize_t at = 0; overlap && outcome > 0 && at < count; at++) {
        PyObject* tensor = PyList_GetItem(survey->tensors, at);
        outcome = note(survey, NULL, PyObject_GetAttr(tensor, names.span));
    }
    return outcome;
}

PyObject* survey(PyObject* module, PyObject* const* given, Py_ssize_t count) {
    (void)module;
    if (count != 4 || !PyTuple_Check(given[2]) || !PyDict_Check(given[3])) {
        return PyErr_Format(PyExc_TypeError, "survey takes two types, a tuple and a dict");
    }
    Survey found;
    found.key = PyDict_Keys(given[3]), found.tensors = PyList_New(0), found.count = 0;
    Py_ssize_t positional = PyTuple_Size(given[2]), at = 0;
    bool fits = positional + PyDict_Size(given[3]) <= MOST_VALUES;
    int outcome = found.key && found.tensors ? fits : -1;
    for (; outcome > 0 && found.count < positional; found.count++) {
        found.values[found.count] = Py_NewRef(PyTuple_GetItem(given[2], found.count));
    }
    for (PyObject* value; outcome > 0 && PyDict_Next(given[3], &at, NULL, &value);) {
        found.values[found.count++] = Py_NewRef(value);
    }
    for (at = 0; at < found.count; at++) {
        if (outcome > 0) outcome = note_value(&found, found.values[at], given[0], given[1]);
        Py_DECREF(found.values[at]);
    }
    if (outcome > 0) outcome = note_memory(&found);
    PyObject* key = outcome > 0 ? PyList_AsTuple(found.key) : outcome ? NULL : Py_NewRef(Py_None);
    PyObject* result = key ? PyTuple_Pack(2, key, found.tensors) : NULL;
    Py_XDECREF(key), Py_XDECREF(found.key), Py_XDECREF(found.tensors);
    return result;
}
