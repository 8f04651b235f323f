"""Work that a stream cannot do yet, behind a collective or a value. c/backlog.c orders it."""

from __future__ import annotations

import collections
import functools
import threading
import traceback
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from aclnn_py.abi import relay
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.job import Access, Allocation
from aclnn_py.operators.kit.refusal import Refusal

_IDLE_SECONDS = 1
_FOREVER = -1
# Tasks. A chip's queue is about as long.
_LONGEST = 2048


class Runnable(Protocol):
    """A Job, or several of a graph's."""

    @property
    def accesses(self) -> Sequence[Access]: ...

    @property
    def resizes_outputs(self) -> bool: ...

    def run(self) -> None: ...


class Worker:
    """Runs tasks in order, on a thread that ends when there are none. Tasks do not raise."""

    def __init__(self, name: str) -> None:
        self._name = f"aclnn_py {name}"
        self._tasks = collections.deque[Callable[[], None]]()
        self._changed = threading.Condition(threading.Lock())
        self._thread: threading.Thread | None = None
        self._lingers = True

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def submit(self, task: Callable[[], None]) -> None:
        with self._changed:
            self._tasks.append(task)
            self._changed.notify_all()
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name=self._name, daemon=True)
                self._lingers = True
                self._thread.start()

    def becomes_idle(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._tasks, seconds)

    def join(self, *, unless_busy: bool = False) -> None:
        """Wait until the tasks are done and the thread has ended."""
        with self._changed:
            thread, self._lingers = self._thread, False
            self._changed.notify_all()
        if thread and not (unless_busy and self.is_busy):
            thread.join(_IDLE_SECONDS if unless_busy else None)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or not self._lingers, _IDLE_SECONDS)
                if not self._tasks:
                    self._thread = None
                    self._changed.notify_all()
                    return
            self._tasks[0]()
            with self._changed:
                self._tasks.popleft()
                self._changed.notify_all()


class Backlog:
    """A ticket is a place on a stream. What is queued after it waits until it is finished."""

    def __init__(self, native: Native) -> None:
        self._native = native
        self._kernels: dict[int, Worker] = {}

    def ticket(self, stream: int) -> int:
        ticket: int = self._native.take_ticket(stream)
        if not ticket:
            raise self._native.refusal(Status.RT_PARAM_INVALID)
        return ticket

    def await_turn(self, ticket: int, milliseconds: int = _FOREVER) -> bool:
        return bool(self._native.await_turn(ticket, milliseconds))

    def finish(self, ticket: int, fault: Refusal | None) -> None:
        text = str(fault).encode(errors="replace")
        self._native.finish_ticket(ticket, fault.status if fault else 0, text)

    def kept(self, allocation: Allocation) -> Array:
        """An allocation's bytes, which outlive aclrtFree for as long as this array does."""
        token = self._native.keep_data(allocation.address)
        if not token:
            raise Refusal("its memory was freed during the call")
        data = ffi.cast("char*", allocation.bytes.ctypes.data)
        owner = ffi.gc(data, lambda _: self._native.drop_data(token))
        memory: Any = ffi.buffer(owner, allocation.bytes.size)
        return np.frombuffer(memory, np.uint8)

    def run(self, stream: int, job: Runnable) -> None:
        """Now, or in its turn. A fault is kept for the next wait."""
        if not self._defers(stream, job):
            try:
                job.run()
            except Refusal as fault:
                self._native.fault(stream, fault)

    def _defers(self, stream: int, job: Runnable) -> bool:
        """Take the job unless it can run now. The host goes on, as a peer may wait for it."""
        length = self._native.backlog_of(stream)
        if not length:
            return False
        if length > _LONGEST or job.resizes_outputs:  # a chip's host waits for these too
            if self._native.drain_stream(stream):
                return False
            raise Refusal("its wait for the stream was given up", Status.RUNTIME_ERROR)
        kept = [self.kept(access.allocation) for access in job.accesses]
        worker = self._kernels.setdefault(stream, Worker("stream"))
        worker.submit(functools.partial(self._run, self.ticket(stream), job, kept))
        return True

    def end_idle_threads(self) -> None:
        for worker in list(self._kernels.values()):
            worker.join(unless_busy=True)

    def _run(self, ticket: int, job: Runnable, kept: list[Array]) -> None:
        self.await_turn(ticket)
        fault = None
        try:
            job.run()
            for warning in relay.collect():
                if isinstance(warning, Warning):
                    relay.warn(warning)
        except Refusal as refusal:
            fault = refusal
        except Exception:
            fault = Refusal(traceback.format_exc(-4), Status.INNER)
        self.finish(ticket, fault)
