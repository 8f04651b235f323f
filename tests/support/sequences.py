"""Runs sequences of C calls, each in a process of its own, on either runtime.

    python -m support.sequences in-process|drop-in < sequences.json

Semicolons separate the steps, and `= N` gives a step's status if that is not 0. A step names a
function (without "aclrt") or a method of Run, and then its arguments: numbers, names, `>name` for
a result to keep, `?` for one to ignore, and `?N` for one that must be N. `host` is pageable memory.
"""

import ctypes
import json
import os
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

from aclnn_py.abi.chips import parse_chip
from aclnn_py.abi.ffi import address_of, ffi, function_type, phase_one_type, phase_two_type
from aclnn_py.abi.headers import bundled_function
from aclnn_py.operators.kit.registry import find_operator

UINT8, INT32, INT64, FLOAT, ND = 4, 3, 9, 0, 2


class Run:
    def __init__(self, find):
        self._find = find
        self._host = ffi.new("char[]", 64)
        self._names = {"host": address_of(self._host), "NULL": 0}
        self._thread = self._first_thread = ThreadPoolExecutor(1)

    def failure(self, sequence):
        """The first step that does not go as written, or None."""
        for step in sequence.split(";"):
            call, _, expected = step.partition(" = ")
            name, *words = call.split()
            status = self._thread.submit(self._step, name, words).result()
            if status != int(expected or 0):
                return f"`{step.strip()}` gave {status}"
        return None

    def thread(self):
        """Go on in a new thread."""
        self._thread = ThreadPoolExecutor(1)

    def back(self):
        self._thread = self._first_thread

    def holds(self, address, value):
        """Host memory starts with this byte."""
        found = ctypes.c_uint8.from_address(address).value
        return found != value and f"the byte {found}"

    def reads(self, address, value):
        """So does device memory."""
        host = self._names["host"]
        return self._c("aclrtMemcpy")(host, 1, address, 1, 2) or self.holds(host, value)

    def says(self, word):
        text = self._c("aclGetRecentErrMsg")()
        text = ffi.string(text).decode() if text else ""
        return word not in text and repr(text)

    def add(self, address, stream):
        """Launch `byte += 1`."""
        one = ffi.new("int64_t*", 1)
        scalar = self._c("aclCreateScalar")(address_of(one), INT64)
        tensor = self._tensor(address, UINT8)
        return self._launch("aclnnInplaceAdds", stream, tensor, scalar, scalar)

    def zero(self, address, stream):
        return self._launch("aclnnInplaceZero", stream, self._tensor(address, UINT8))

    def fault(self, stream):
        """Launch a kernel that meets an index out of range."""
        index, values, out = (self._malloc() for _ in range(3))
        self._c("aclrtMemset")(index, 4, 0x7F, 4)
        tensors = self._tensor(values, FLOAT), self._tensor(index, INT32), self._tensor(out, FLOAT)
        return self._launch("aclnnIndexSelect", stream, tensors[0], 0, *tensors[1:])

    def tensor(self, out):
        self._names[out] = self._tensor(0, FLOAT)

    def _step(self, name, words):
        if hasattr(self, name):
            return getattr(self, name)(*map(self._value, words)) or 0
        function = self._c(name if name.startswith("acl") else f"aclrt{name}")
        arguments = []
        for ctype, word in zip(ffi.typeof(function).args, words, strict=True):
            value = self._value(word)
            if word[0] in ">?":
                value = ffi.new(ctype)
            elif ctype.kind == "pointer":
                value = ffi.cast(ctype, value)
            arguments.append(value)
        status = function(*arguments)
        for word, cell in zip(words, arguments, strict=True):
            if word[0] == ">":
                self._names[word[1:]] = cell[0]
            elif word[0] == "?" and word[1:] and cell[0] != self._value(word[1:]):
                return f"{status} and the result {cell[0]}"
        return status

    def _value(self, word):
        name, _, offset = word.partition("+")
        if name in self._names:
            return self._names[name] + int(offset or 0)
        return int(word) if word.lstrip("-").isdigit() else word

    def _c(self, name):
        return ffi.cast(function_type(bundled_function(name)), self._find(name))

    def _malloc(self):
        cell = ffi.new("uintptr_t*")
        self._c("aclrtMalloc")(cell, 1 << 16, 0)
        return cell[0]

    def _tensor(self, address, dtype):
        return self._c("aclCreateTensor")([1], 1, dtype, [1], 0, ND, [1], 1, address)

    def _launch(self, name, stream, *arguments):
        ctype = phase_one_type(find_operator(name).signature)
        size, executor = ffi.new("uint64_t*"), ffi.new("uintptr_t*")
        plan = ffi.cast(ctype, self._find(f"{name}GetWorkspaceSize"))
        launch = ffi.cast(phase_two_type(), self._find(name))
        status = plan(*arguments, size, executor)
        return status or launch(self._malloc(), size[0], executor[0], stream)


def finder(runtime):
    if runtime == "in-process":
        from aclnn_py.emulator.library import emulated_library

        return emulated_library(parse_chip("910B")).find
    import aclnn_py.emulator.dropin.bridge  # noqa: F401 (once, and not in each process)

    library = ctypes.CDLL("libopapi.so")
    return lambda name: ctypes.cast(library[name], ctypes.c_void_p).value


def in_child(find, sequence):
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            failure = Run(find).failure(sequence)
        except BaseException:
            failure = traceback.format_exc()
        os.write(writer, json.dumps(failure).encode())
        os._exit(0)
    os.close(writer)
    with open(reader) as answer:
        text = answer.read()
    status = os.waitpid(child, 0)[1]
    return json.loads(text) if text else f"the process died with {status}"


if __name__ == "__main__":
    find = finder(sys.argv[1])
    bundled_function("aclInit")
    for operator in ("aclnnInplaceAdds", "aclnnInplaceZero", "aclnnIndexSelect"):
        find_operator(operator)
    print(json.dumps({each: in_child(find, each) for each in json.load(sys.stdin)}))
