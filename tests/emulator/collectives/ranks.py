"""HCCL's C functions, with every rank in this one process and on its own device."""

import contextlib
import ctypes
from ctypes import byref, c_uint32, c_uint64, c_void_p

import ml_dtypes
import numpy as np

hccl = ctypes.CDLL("libhccl.so")
hccl.aclGetRecentErrMsg.restype = hccl.aclrtGetSocName.restype = ctypes.c_char_p
IS_950 = b"950" in hccl.aclrtGetSocName()
CODES = {
    np.dtype(name): code
    for code, name in enumerate(
        [*"i1 i2 i4 f2 f4 i8 u8 u1 u2 u4 f8".split(), ml_dtypes.bfloat16]  # noqa: SIM905
    )
}
FLOAT32, SUM, PROD = 4, 0, 1


class Item(ctypes.Structure):
    _fields_ = (
        ("receives", ctypes.c_int),
        ("address", c_void_p),
        ("count", c_uint64),
        ("dtype", ctypes.c_int),
        ("peer", c_uint32),
    )


def status_of(name, *arguments):
    """Plain numbers go as 64 bits, and lists as arrays of them."""

    def converted(value):
        if isinstance(value, list):
            return (c_uint64 * len(value))(*value)
        return c_uint64(value) if isinstance(value, int) else value

    return hccl[name](*map(converted, arguments))


def message():
    return (hccl.aclGetRecentErrMsg() or b"").decode()


def call(name, *arguments):
    status = status_of(name, *arguments)
    assert status == 0, f"{name}: {status} {message()}"


def created(name, *arguments):
    handle = c_void_p()
    call(name, byref(handle), *arguments)
    return handle.value


class Rank:
    def __init__(self, number, comm):
        self.number, self.comm = number, comm
        self.stream = created("aclrtCreateStream") if self.bound() else None

    def bound(self):
        call("aclrtSetDevice", self.number)
        return self

    def upload(self, array):
        address = self.bound() and created("aclrtMalloc", array.nbytes + 1, 0)
        call("aclrtMemcpy", address, array.nbytes, array.ctypes.data, array.nbytes, 1)
        return address

    def download(self, address, count, dtype="f4"):
        out = np.empty(count, dtype)
        self.bound()
        call("aclrtSynchronizeStream", self.stream)
        call("aclrtMemcpy", out.ctypes.data, out.nbytes, address, out.nbytes, 2)
        return out

    def status_of(self, name, *arguments):
        return self.bound() and status_of(name, *arguments, self.comm, self.stream)

    def call(self, name, *arguments):
        assert self.status_of(name, *arguments) == 0, message()

    def failure(self):
        """HCCL's status and text, once a wait for the stream has failed."""
        assert self.bound() and status_of("aclrtSynchronizeStream", self.stream) == 507048  # noqa: PT018
        text, error = message(), ctypes.c_int()
        call("HcclGetCommAsyncError", self.comm, byref(error))
        return error.value, text


@contextlib.contextmanager
def communicator(size):
    comms = (c_void_p * size)()
    call("aclrtSetDevice", 0)
    call("HcclCommInitAll", size, (ctypes.c_int32 * size)(*range(size)), comms)
    try:
        yield [Rank(number, comm) for number, comm in enumerate(comms)]
    finally:
        for comm in comms:
            status_of("HcclCommDestroy", comm)
