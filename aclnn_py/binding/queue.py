"""What the binding knows of a stream: how far its work has got."""

from __future__ import annotations

import collections
import threading
from typing import TypeAlias

from aclnn_py.abi.ffi import ffi
from aclnn_py.binding.context import Context, deliver_warnings

_NAMED_LAUNCHES = 32


class Queue:
    """Work is counted in epochs. A new one starts whenever someone begins to wait or records.

    A launch notes the epoch after it has been queued, so a race can only make it seem later.
    """

    def __init__(self, context: Context, handle: int) -> None:
        self.context = context
        self.handle = handle
        self.epoch = 1
        self.finished = 0
        # Only a wait for the stream itself reads a kernel's fault. This is how far one has looked.
        self.checked = 0
        # The work of other streams that this one has waited for, and that may have faulted.
        self.awaited: Uses = {}
        self.launches: collections.deque[str] = collections.deque(maxlen=_NAMED_LAUNCHES)
        # Owners of borrowed memory, each kept until its epoch has finished.
        self.retained: dict[int, Uses] = {}
        self.renew_locks()

    def renew_locks(self) -> None:
        self._lock = threading.RLock()
        # Held while waiting for the stream, so that no other thread destroys it meanwhile.
        self.handle_lock = threading.RLock()

    def end_epoch(self) -> int:
        with self._lock:
            self.epoch += 1
            return self.epoch - 1

    def finish(self, epoch: int) -> None:
        with self._lock:
            self.finished = max(self.finished, epoch)
            held = self.retained
            self.retained = {key: uses for key, uses in held.items() if uses[self] > self.finished}
        # The owners' finalisers run here, outside the lock.
        held.clear()

    def retain(self, uses: Uses) -> None:
        with self._lock:
            self.retained[id(uses)] = uses

    def synchronize(self) -> None:
        context = self.context
        with context.bound():
            with self.handle_lock:
                epoch = self.end_epoch()
                pending = tuple(self.launches.copy())
                self.launches.clear()
                status = context.function("aclrtSynchronizeStream")(self.handle)
            if status:
                context.fail(status, "aclrtSynchronizeStream", pending)
            self.finish(epoch)
            self.checked = max(self.checked, epoch)
        deliver_warnings()
        for other, epoch in self.awaited.copy().items():
            other.check_if_idle(epoch)

    def check_if_idle(self, epoch: int) -> None:
        """Raise a fault of work that has run, unless that means waiting for later work."""
        if epoch > self.checked and self.is_idle():
            self.synchronize()

    def check(self, epoch: int) -> None:
        """Wait for an epoch, and raise any fault of it or of the work that it waited for."""
        if epoch > self.checked:
            self.synchronize()
        while self.awaited:
            with self._lock:
                awaited, self.awaited = self.awaited, {}
            try:
                wait_for_values(awaited)
            except BaseException:
                self.awaited = awaited | self.awaited
                raise

    def note_wait_for(self, other: Queue, epoch: int) -> None:
        with self._lock:
            self.awaited[other] = max(epoch, self.awaited.get(other, 0))

    def is_idle(self) -> bool:
        with self.context.bound():
            status = ffi.new("int*")
            self.context.call("aclrtStreamQuery", self.handle, status)
        return bool(status[0] == 0)


# The latest epoch in which each stream was given work that touches some memory.
Uses: TypeAlias = dict[Queue, int]


def wait_for(uses: Uses) -> None:
    """Before the memory is freed or reused."""
    for queue, epoch in uses.copy().items():
        if epoch > queue.finished:
            queue.synchronize()


def wait_for_values(uses: Uses, but: Queue | None = None) -> None:
    """Before the memory is read. Work that is known to have run may still have faulted."""
    for queue, epoch in uses.copy().items():
        if queue is not but:
            queue.check(epoch)
