"""The C runtime, as the phases see it."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi.chips import parse_chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.signature import ParameterKind
from aclnn_py.emulator.dropin.backlog import Backlog
from aclnn_py.emulator.dropin.capture import Captures
from aclnn_py.emulator.dropin.descriptors import read_descriptor
from aclnn_py.emulator.dropin.native import Native, c_text
from aclnn_py.emulator.job import Job
from aclnn_py.operators.kit.refusal import Refusal

_REMEMBERED_ALLOCATIONS = 4096


class Allocation(NamedTuple):
    address: int
    bytes: Array


class DropInRuntime:
    def __init__(self, native: Native) -> None:
        self._native = native
        self.is_alive = native.is_alive
        self.backlog = Backlog(native)
        self.captures = Captures(native, self.backlog)
        soc = native.function("aclrtGetSocName")()
        if not soc:
            raise native.refusal(native.function("aclrtGetDeviceCount")(ffi.new("uint32_t*")))
        self.chip = parse_chip(c_text(soc))

    def current_device(self) -> int:
        device: int = self._native.current_device(b"")
        if device < 0:
            raise self._native.refusal(-device)
        return device

    def read(self, kind: ParameterKind, handle: int, name: str) -> Any:
        return read_descriptor(self._native, kind, handle, name)

    def allocation_at(self, address: int, name: str) -> Allocation:
        found = ffi.new("uint64_t[5]")
        outcome = self._native.find_allocation(address, found)
        if outcome < 0:
            cause = "a host pointer; device memory comes from aclrtMalloc"
            raise Refusal(f"{name} is at {address:#x}, which is {cause}")
        if not outcome:
            cause = "device memory that has been freed, or lies past an allocation"
            raise Refusal(f"{name} is at {address:#x}, which is {cause}")
        start, size, data, device, current = found
        if device != current:
            raise Refusal(f"{name} is on device {device}, not on device {current}")
        return _allocation(start, size, data)

    def set_view_shape(self, handle: int, shape: Shape) -> None:
        if self.is_alive(handle):
            old = self.read("tensor", handle, "the output")
            layout = (old.dtype.code, ffi.NULL, old.offset, old.format)
            storage = (old.storage_shape, len(old.storage_shape), old.address)
            self._native.function("aclInitTensor")(handle, shape, len(shape), *layout, *storage)

    def submit(self, stream: int, job: Job) -> None:
        self._native.require_stream(stream)
        if not self.captures.takes_job(stream, job):
            self.backlog.run(stream, job)


# An address is never used twice, so an entry cannot come to stand for another allocation.
@functools.lru_cache(_REMEMBERED_ALLOCATIONS)
def _allocation(address: int, size: int, data: int) -> Allocation:
    memory: Any = ffi.buffer(ffi.cast("char*", data), size)
    return Allocation(address, np.frombuffer(memory, np.uint8))
