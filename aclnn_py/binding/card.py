"""All that the Device objects of one card share: its context, streams and memory."""

from __future__ import annotations

import collections
import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from aclnn_py.abi import forks
from aclnn_py.binding.context import Context
from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.binding.loading.backend import Backend, forked_child_error, on_exit
from aclnn_py.binding.loading.installation import Installation
from aclnn_py.binding.loading.lifecycle import leave_first
from aclnn_py.binding.pool import Pool
from aclnn_py.binding.queue import Queue

if TYPE_CHECKING:
    from aclnn_py.binding.stream import Stream

Entered = TypeVar("Entered")

# The streams of the enclosing `with` blocks, innermost first.
entered_streams: ContextVar[tuple[Stream, ...]] = ContextVar("entered_streams", default=())

# Releasing waits for the object's work, so a few are left until something waits anyway.
_ABANDONED_LIMIT = 32


class Card:
    def __init__(self, backend: Backend, index: int) -> None:
        self.index, self.soc = index, backend.soc
        self.name = f"{'emulated ' if backend.emulated else ''}{backend.soc} device {index}"
        self.emulated = backend.emulated
        self.in_process = backend.in_process
        self.installation = backend.installation
        self.blocking = _is_set("ACLNN_PY_BLOCKING") or _is_set("ASCEND_LAUNCH_BLOCKING")
        self.context = Context(backend, index)
        self.pool = Pool(self.context, self.release_abandoned)
        self.default_queue = Queue(self.context, 0)
        # What finalisers may not do themselves: closing the streams, events and plans left open.
        self.abandoned: collections.deque[Callable[[], None]] = collections.deque()
        self._open_queues: list[Queue] = []
        # Memory remembers each queue that has used it, so their number is kept small.
        self._spare_queues: list[Queue] = []
        self._borrowed_queues: dict[int, Queue] = {0: self.default_queue}
        if not backend.in_process:
            on_exit(self._shut_down)

    def current_queue(self) -> Queue:
        for stream in entered_streams.get():
            if stream._card is self:
                return stream._open_queue()
        return self.default_queue

    def borrowed_queue(self, handle: int) -> Queue:
        """A stream that someone else owns, such as torch_npu."""
        if handle not in self._borrowed_queues:
            leave_first()  # Its owner may have been imported since, and destroys it at exit.
            self._borrowed_queues.setdefault(handle, Queue(self.context, handle))
        return self._borrowed_queues[handle]

    def open_queue(self) -> Queue:
        handle = self.context.create("aclrtCreateStream")
        with _lock:
            queue = self._spare_queues.pop() if self._spare_queues else Queue(self.context, 0)
            queue.handle = handle
            self._open_queues.append(queue)
        return queue

    def close_queue(self, queue: Queue) -> None:
        """Destroy a stream that has been synchronised."""
        with _lock:
            self._open_queues.remove(queue)
        with queue.handle_lock:
            self.context.call("aclrtDestroyStream", queue.handle)
            queue.handle = 0
        queue.checked = queue.end_epoch()
        queue.finish(queue.checked)
        self._spare_queues.append(queue)

    def synchronize(self) -> None:
        """Wait for every stream, even if one has a fault. The first fault's error tells of all."""
        faults = []
        for queue in [*self._borrowed_queues.copy().values(), *self._open_queues]:
            try:
                queue.synchronize()
            except AclError as fault:
                faults.append(fault)
        self.release_abandoned()
        if faults:
            faults[0].args = ("\nOn another stream, ".join(map(str, faults)),)
            raise faults[0]

    def release_abandoned(self) -> None:
        while self.abandoned:
            try:
                close = self.abandoned.popleft()
            except IndexError:  # another thread took the last
                return
            close()

    def limit_abandoned(self) -> None:
        if len(self.abandoned) > _ABANDONED_LIMIT:
            self.release_abandoned()

    def _shut_down(self) -> None:
        try:
            self.synchronize()
            self.pool.empty_cache()
            with self.context.bound():
                for queue in self._open_queues[:]:
                    self.close_queue(queue)
            self.context.call("aclrtResetDevice", self.index)
        finally:
            self.context.unusable = lambda: BackendError("the runtime was shut down at exit")


_cards: dict[tuple[Installation, int], Card] = {}
_lock = forks.ProcessLock()


def open_card(backend: Backend, index: int) -> Card:
    with _lock:
        key = (backend.installation, index)
        if key not in _cards:
            _cards[key] = Card(backend, index)
        return _cards[key]


def open_installations() -> list[Installation]:
    return list(dict.fromkeys(installation for installation, _ in _cards.copy()))


def leave_block(entered: ContextVar[tuple[Entered, ...]], leaving: Entered) -> None:
    """End one `with` block. Inside a generator, it need not be the innermost."""
    blocks = entered.get()
    for index, block in enumerate(blocks):
        if block is leaving:
            entered.set(blocks[:index] + blocks[index + 1 :])
            return


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").strip() not in ("", "0")


def _after_fork() -> None:
    for card in _cards.values():
        if not card.in_process:
            card.context.unusable = forked_child_error
        for queue in (card.default_queue, *card._open_queues, *card._spare_queues):
            queue.renew_locks()


forks.in_child(_after_fork)
