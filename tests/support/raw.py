"""The C ABI with none of the binding's care, for tests that misuse it on purpose."""

import contextlib

import numpy as np

from aclnn_py.abi.ffi import address_of, ffi
from aclnn_py.binding.loading.backend import choose_backend

HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE = 1, 2, 3
FLOAT32, FLOAT64, ND = 0, 11, 2


class Raw:
    """`raw.aclrtFree(...)` is the C function. The helpers undo their work at `close`."""

    def __init__(self, backend=None):
        self.backend = choose_backend(backend)
        self.operator = self.backend.installation.operator("aclnnHardtanhBackward")
        self._undo = contextlib.ExitStack()
        assert self.aclrtSetDevice(0) == 0
        self.error_text()

    def __getattr__(self, name):
        return self.backend.installation.function(name)

    def close(self):
        self.aclrtSetDevice(0)
        self.aclrtSynchronizeDevice()
        self._undo.close()
        self.error_text()

    def error_text(self):
        text = self.aclGetRecentErrMsg()
        return ffi.string(text).decode() if text else None

    def refused(self, status, *words):
        text = self.error_text()
        assert status != 0
        for word in words:
            assert word in text
        return status

    def make(self, name, *arguments, undo=None):
        cell = ffi.new("uintptr_t*")
        assert getattr(self, name)(cell, *arguments) == 0, self.error_text()
        if undo:
            self._undo.callback(getattr(self, undo), cell[0])
        return cell[0]

    def malloc(self, size, *, owned=True):
        return self.make("aclrtMalloc", size, 0, undo="aclrtFree" if owned else None)

    def stream(self):
        return self.make("aclrtCreateStream", undo="aclrtDestroyStream")

    def event(self):
        return self.make("aclrtCreateEvent", undo="aclrtDestroyEvent")

    def upload(self, values, *, owned=True):
        array = np.array(values, np.float32)
        address = self.malloc(array.nbytes, owned=owned)
        size = array.nbytes
        assert self.aclrtMemcpy(address, size, array.ctypes.data, size, HOST_TO_DEVICE) == 0
        return address

    def try_download(self, address, count=4):
        array = np.empty(count, np.float32)
        size = array.nbytes
        return self.aclrtMemcpy(array.ctypes.data, size, address, size, DEVICE_TO_HOST), array

    def download(self, address, count=4):
        status, array = self.try_download(address, count)
        assert status == 0, self.error_text()
        return array.tolist()

    def tensor(self, address, size=4, stride=1, storage=None, *, owned=True):
        dims, strides = ffi.new("int64_t[]", [size]), ffi.new("int64_t[]", [stride])
        stored = ffi.new("int64_t[]", [storage or size * stride])
        handle = self.aclCreateTensor(dims, 1, FLOAT32, strides, 0, ND, stored, 1, address)
        if owned:
            self._undo.callback(self.aclDestroyTensor, handle)
        return handle

    def scalar(self, value):
        cell = ffi.new("double*", value)
        handle = self.aclCreateScalar(address_of(cell), FLOAT64)
        self._undo.callback(self.aclDestroyScalar, handle)
        return handle

    def try_plan(self, gradient, input, out, bound=1.0):
        """Phase one of aclnnHardtanhBackward: its status, workspace size and executor."""
        size, executor = ffi.new("uint64_t*"), ffi.new("uintptr_t*")
        bounds = self.scalar(-bound), self.scalar(bound)
        status = self.operator.phase_one(gradient, input, *bounds, out, size, executor)
        return status, size[0], executor[0]

    def plan(self, gradient, input, out, bound=1.0):
        status, size, executor = self.try_plan(gradient, input, out, bound)
        assert status == 0, self.error_text()
        return size, executor

    def run(self, size, executor, stream=0):
        return self.operator.phase_two(self.malloc(size) if size else 0, size, executor, stream)

    def launch(self, source, target, stream=0):
        """Queue `target = source where -1 < source < 1`, between two addresses."""
        input = self.tensor(source)
        return self.run(*self.plan(input, input, self.tensor(target)), stream)
