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
        deliver_warnings()

    def is_idle(self) -> bool:
        with self.context.bound():
            status = ffi.new("int*")
            self.context.call("aclrtStreamQuery", self.handle, status)
        return bool(status[0] == 0)


# The latest epoch in which each stream was given work that touches some memory.
Uses: TypeAlias = dict[Queue, int]


def unfinished(uses: Uses) -> list[Queue]:
    return [queue for queue, epoch in uses.copy().items() if epoch > queue.finished]


def wait_for(uses: Uses) -> None:
    for queue in unfinished(uses):
        queue.synchronize()
