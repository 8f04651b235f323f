"""Device memory, at addresses that the host cannot reach."""

from __future__ import annotations

import bisect
import collections
import itertools
from typing import TYPE_CHECKING

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import Status
from aclnn_py.emulator import settings
from aclnn_py.operators.kit.refusal import Refusal

if TYPE_CHECKING:
    from aclnn_py.emulator.runtime.streams import PendingAccess, Stream

# NaN in every floating-point type, and -1 as an integer.
JUNK = 0xFF
_ALIGNMENT = 64
# Each heap has a range of its own, above any host's addresses, and never reuses a part of it.
_HEAP_SPAN = 1 << 52
_FIRST_ADDRESS = 1 << 56
_heap_bases = itertools.count(_FIRST_ADDRESS, _HEAP_SPAN)


class Allocation:
    def __init__(self, address: int, size: int, device: int) -> None:
        self.address = address
        self.device = device
        self.bytes = junk(size)
        # Queued work that touches it, oldest first, by stream and by whether it writes.
        self.pending: dict[tuple[Stream, bool], collections.deque[PendingAccess]] = {}


def junk(size: int) -> Array:
    try:
        raw = np.full(size + _ALIGNMENT, JUNK, np.uint8)
    except (MemoryError, ValueError):
        raise Refusal(f"the host cannot supply {size} bytes", Status.RT_MEMORY_ALLOCATION) from None
    start = -raw.ctypes.data % _ALIGNMENT
    return raw[start : start + size]


def is_device_address(address: int) -> bool:
    return address >= _FIRST_ADDRESS


class Heap:
    """The memory of all of one machine's devices."""

    def __init__(self, chip: Chip) -> None:
        self.allocations: dict[int, Allocation] = {}
        self.used: collections.Counter[int] = collections.Counter()
        self._padding = 0 if chip.is_950 else 32
        self._addresses: list[int] = []
        self._base = self._next_address = next(_heap_bases)

    def allocate(self, size: int, device: int) -> Allocation:
        total, cost = settings.memory_size(), self._cost(size)
        if self.used[device] + cost > total:
            raise Refusal(
                f"out of memory: {size} bytes were asked for, and {self.used[device]} of the "
                f"emulated device's {total} are in use (ACLNN_PY_MEMORY sets its size)",
                Status.RT_MEMORY_ALLOCATION,
            )
        allocation = Allocation(self._next_address, size, device)
        self._next_address += (size // 512 + 2) * 512
        self.allocations[allocation.address] = allocation
        self._addresses.append(allocation.address)
        self.used[device] += cost
        return allocation

    def free(self, allocation: Allocation) -> None:
        del self.allocations[allocation.address]
        del self._addresses[bisect.bisect_left(self._addresses, allocation.address)]
        self.used[allocation.device] -= self._cost(allocation.bytes.size)

    def free_all(self, device: int) -> None:
        for allocation in list(self.allocations.values()):
            if allocation.device == device:
                self.free(allocation)

    def containing(self, address: int, name: str, status: int) -> Allocation:
        allocation = self.allocations.get(address)
        if allocation is not None:
            return allocation
        if index := bisect.bisect_right(self._addresses, address):
            allocation = self.allocations[self._addresses[index - 1]]
            if address < allocation.address + allocation.bytes.size:
                return allocation
        if not is_device_address(address):
            cause = "a host pointer; device memory comes from aclrtMalloc"
        elif self._base <= address < self._next_address:
            cause = "device memory that has been freed, or lies past an allocation"
        else:
            cause = "not memory of this machine's devices"
        raise Refusal(f"{name} is at {address:#x}, which is {cause}", status)

    def _cost(self, size: int) -> int:
        return (size + 31) // 32 * 32 + self._padding
