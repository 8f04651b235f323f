/* What the files that know Python share. */
#pragma once
#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

int add_launch_functions(PyObject* module);
