"""CANN's functions that allocate, free, copy and fill memory."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.emulator import settings
from aclnn_py.emulator.callbacks import require_valid
from aclnn_py.emulator.job import Access
from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.emulator.runtime.memory import Allocation, is_device_address, junk
from aclnn_py.emulator.runtime.streams import conflicts
from aclnn_py.operators.kit.refusal import Refusal

_HOST_TO_HOST = 0
# Whether each aclrtMemcpyKind says that its destination and its source are on the device.
_ON_DEVICE = {
    0: (False, False),
    1: (True, False),
    2: (False, True),
    3: (True, True),
    4: (False, False),
    5: (True, False),
}
_LAST_MEMORY_ATTRIBUTE = 17


class Span(NamedTuple):
    name: str
    bytes: Array
    writes: bool
    allocation: Allocation | None
    is_pageable: bool = False


class Transfers:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def aclrtMalloc(self, out: Any, size: int, policy: int) -> None:
        require_valid(out, "devPtr is NULL")
        require_valid(size, "the size is 0")
        with self._machine.lock:
            out[0] = self._machine.heap.allocate(size, self._machine.current_device()).address

    def aclrtFree(self, address: int) -> None:
        require_valid(address, "the pointer to free is NULL")
        heap = self._machine.heap
        with self._machine.lock:
            allocation = heap.containing(address, "the memory to free", Status.RT_PARAM_INVALID)
            if allocation.address != address:
                message = "the pointer is not the start of its allocation"
                raise Refusal(message, Status.RT_PARAM_INVALID)
            self._require_idle("freed", Span("", allocation.bytes, True, allocation))
            heap.free(allocation)

    def aclrtMallocHost(self, out: Any, size: int) -> None:
        require_valid(out, "hostPtr is NULL")
        require_valid(size, "the size is 0")
        self._machine.current_context()
        if size > settings.memory_size():
            raise Refusal(f"{size} bytes cannot be pinned", Status.RT_MEMORY_ALLOCATION)
        memory = junk(size)
        self._machine.pinned[memory.ctypes.data] = memory
        out[0] = memory.ctypes.data

    def aclrtFreeHost(self, address: int) -> None:
        require_valid(address, "the pointer to free is NULL")
        if self._machine.pinned.pop(address, None) is None:
            raise Refusal("the memory was freed already, or is not pinned", Status.RT_PARAM_INVALID)

    def aclrtGetMemInfo(self, attribute: int, free: Any, total: Any) -> None:
        require_valid(free and total, "free or total is NULL")
        if not 0 <= attribute <= _LAST_MEMORY_ATTRIBUTE:
            raise Refusal(f"attribute {attribute} is unknown", Status.RT_INVALID_MEMORY_TYPE)
        used = self._machine.heap.used[self._machine.current_device()]
        total[0] = settings.memory_size()
        free[0] = max(total[0] - used, 0)

    def aclrtMemcpy(self, target: int, limit: int, source: int, count: int, kind: int) -> None:
        if count:
            _require_copy(target, limit, source, count, kind)
            to, origin = self._copy_spans(target, source, count, kind)
            self._require_idle("overwritten", to)
            self._require_idle("read", origin)
            np.copyto(to.bytes, origin.bytes)

    def aclrtMemcpyAsync(
        self, target: int, limit: int, source: int, count: int, kind: int, stream: int
    ) -> None:
        if not count:
            return
        _require_copy(target, limit, source, count, kind)
        if not is_device_address(target) and not is_device_address(source):
            raise Refusal("a stream cannot copy from host to host", Status.RT_FEATURE_NOT_SUPPORT)
        to, origin = self._copy_spans(target, source, count, kind)
        if kind == _HOST_TO_HOST and (to.is_pageable or origin.is_pageable):
            raise Refusal("the kind 0 does not fit the addresses", Status.RT_PARAM_INVALID)
        copy = functools.partial(np.copyto, to.bytes, origin.bytes)
        self._queue("aclrtMemcpyAsync", copy, [to, origin], stream)

    def aclrtMemset(self, address: int, limit: int, value: int, count: int) -> None:
        if count:
            span = self._fill_span(address, limit, count)
            self._require_idle("overwritten", span)
            span.bytes.fill(value & 0xFF)

    def aclrtMemsetAsync(
        self, address: int, limit: int, value: int, count: int, stream: int
    ) -> None:
        if count:
            span = self._fill_span(address, limit, count)
            self._queue("aclrtMemsetAsync", lambda: span.bytes.fill(value & 0xFF), [span], stream)

    def _queue(
        self, name: str, run: Callable[[], None], spans: Sequence[Span], handle: int
    ) -> None:
        stream = self._machine.stream(handle)
        on_device = [span for span in spans if span.allocation]
        accesses = [Access(s.name, s.allocation, s.bytes, s.writes) for s in on_device]  # type: ignore[arg-type]
        # Only pinned host memory can be copied later. For any other, CANN synchronises first.
        is_pageable = any(span.is_pageable for span in spans)
        if is_pageable:
            stream.synchronize()
        position = stream.submit(name, run, accesses)
        if is_pageable:
            stream.run_until(position)

    def _copy_spans(self, target: int, source: int, count: int, kind: int) -> tuple[Span, Span]:
        to_device, from_device = _ON_DEVICE[kind]
        return (
            self._span("the destination", target, count, True, to_device),
            self._span("the source", source, count, False, from_device),
        )

    def _fill_span(self, address: int, limit: int, count: int) -> Span:
        _require_room(address, count, limit)
        return self._span("the destination", address, count, True, False)

    def _span(self, name: str, address: int, count: int, writes: bool, on_device: bool) -> Span:
        self._machine.current_context()
        allocation = None
        if on_device or is_device_address(address):
            with self._machine.lock:
                allocation = self._machine.heap.containing(address, name, Status.RT_PARAM_INVALID)
            rest = allocation.bytes[address - allocation.address :]
        elif (pinned := self._pinned_from(address)) is not None:
            rest = pinned
        else:
            pageable: Any = ffi.buffer(ffi.cast("char*", address), count)
            return Span(name, np.frombuffer(pageable, np.uint8), writes, None, is_pageable=True)
        if count > rest.size:
            raise Refusal(
                f"{count} bytes reach past the allocation of {name}, which has {rest.size} left",
                Status.RT_PARAM_INVALID,
            )
        return Span(name, rest[:count], writes, allocation)

    def _pinned_from(self, address: int) -> Array | None:
        for start, memory in list(self._machine.pinned.items()):
            if start <= address < start + memory.size:
                return memory[address - start :]
        return None

    def _require_idle(self, action: str, span: Span) -> None:
        """These functions act at once. On a chip they would race with the queued work."""
        if span.allocation is None:
            return
        with self._machine.lock:
            for pending in conflicts(span.allocation, span.bytes, span.writes):
                raise Refusal(
                    f"memory is {action} before a synchronise, while work is pending: {pending}",
                    Status.RT_PARAM_INVALID,
                )


def _require_copy(target: int, limit: int, source: int, count: int, kind: int) -> None:
    require_valid(source, "the source is NULL")
    require_valid(kind in _ON_DEVICE, f"the kind is {kind}; it must be from 0 to 5")
    _require_room(target, count, limit)


def _require_room(target: int, count: int, limit: int) -> None:
    require_valid(target, "the destination is NULL")
    if count > limit:
        message = f"count is {count}, but the destination is said to hold {limit} bytes"
        raise Refusal(message, Status.RT_PARAM_INVALID)
