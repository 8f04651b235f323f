"""Streams and events. Work stays queued until something waits for it, so a missing wait shows."""

from __future__ import annotations

import collections
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from aclnn_py.abi import interrupts
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import Status
from aclnn_py.emulator.job import Access
from aclnn_py.emulator.runtime.memory import Allocation
from aclnn_py.operators.kit.refusal import Refusal

# Like a chip's, the queue is finite: past this many tasks, the oldest run.
QUEUE_DEPTH = 1024
_OVERLAP_EFFORT = 10_000


class Task(NamedTuple):
    run: Callable[[], None]
    accesses: Sequence[Access]
    waits_for: Record | None = None


class PendingAccess(NamedTuple):
    position: int
    operator: str
    access: Access

    def __str__(self) -> str:
        verb = "writes" if self.access.writes else "reads"
        return f"{self.operator} {verb} it as {self.access.name}"


class Stream:
    """`lock` is the machine's, and guards the books. A task runs without it, in `_turn`."""

    def __init__(self, context: object, lock: threading.RLock) -> None:
        self.context = context
        self.submitted = 0
        self.finished = 0
        # How far each other stream must have got before this one's next task, through events.
        self.after: dict[Stream, int] = {}
        self._fault: BaseException | None = None
        self._queue: collections.deque[Task] = collections.deque()
        self._polled = 0
        self._lock = lock
        self.renew_turn()

    def renew_turn(self) -> None:
        """For a forked child, which lacks the thread whose turn it was."""
        self._turn = threading.RLock()

    def submit(self, name: str, run: Callable[[], None], accesses: Sequence[Access] = ()) -> int:
        """Queue a task. The result is its position."""
        return self._enqueue(name, Task(run, accesses))

    def wait_for(self, record: Record) -> None:
        with self._lock:
            after = {stream: n for stream, n in self.after.items() if stream.finished < n}
            for stream, position in record.positions.items():
                after[stream] = max(position, after.get(stream, 0))
            self.after = after
        self._enqueue("a wait for an event", Task(lambda: None, (), record))

    def run_until(self, position: int) -> None:
        while self.finished < position:
            interrupts.let_through()
            self._run_next(position)

    def synchronize(self) -> None:
        """Run the queue, and raise its first fault. As on a chip, another stream's stays there."""
        self.run_until(self.submitted)
        fault, self._fault = self._fault, None
        if fault is not None:
            raise fault

    def poll(self, position: int) -> bool:
        """Whether the work is done. The first answer is no, so that callers must really wait."""
        if self._polled >= position:
            self.run_until(position)
        self._polled = max(self._polled, position)
        return self.finished >= position

    def _enqueue(self, name: str, task: Task) -> int:
        with self._lock:
            for access in task.accesses:
                self._require_ordered(name, access)
            position = self.submitted = self.submitted + 1
            self._queue.append(task)
            for access in task.accesses:
                pending = _allocation(access).pending
                queue = pending.setdefault((self, access.writes), collections.deque())
                queue.append(PendingAccess(position, name, access))
        while position - self.finished > QUEUE_DEPTH:
            self._run_next(position - QUEUE_DEPTH)
        return position

    def _run_next(self, last: int) -> None:
        with self._turn:
            if self.finished >= last:  # another thread has run it
                return
            with self._lock:
                task = self._queue[0]
            record = task.waits_for
            if record is None or record.is_done:
                self._run(task)
                return
        # Outside the turn, or two streams that wait for each other could block two threads.
        record.stream.run_until(record.position)

    def _run(self, task: Task) -> None:
        try:
            task.run()
        except Exception as fault:
            # As on a chip, the stream goes on, and the fault surfaces at a synchronise.
            self._fault = self._fault or fault
        finally:
            # A signal handler may raise after any call, so the queue and the count change together.
            with self._lock:
                del self._queue[0]
                self.finished += 1
                self._forget_finished(task.accesses)

    def _forget_finished(self, accesses: Sequence[Access]) -> None:
        for access in accesses:
            pending, key = _allocation(access).pending, (self, access.writes)
            queue = pending.get(key)
            while queue and queue[0].position <= self.finished:
                queue.popleft()
            if not queue:
                pending.pop(key, None)

    def _require_ordered(self, name: str, access: Access) -> None:
        for earlier in conflicts(_allocation(access), access.array, access.writes, self):
            verb = "writes" if access.writes else "reads"
            raise Refusal(
                f"{name} {verb} {access.name}, while {earlier} on another stream, with no event "
                "between the two. Make this stream wait for the other one",
                Status.RT_PARAM_INVALID,
            )


class Record:
    """One recording of an event."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.time = 0.0
        after = stream.after
        self.position = stream.submit("an event", self._stamp)
        self.positions = {**after, stream: self.position}

    def _stamp(self) -> None:
        self.time = time.perf_counter()

    @property
    def is_done(self) -> bool:
        return self.stream.finished >= self.position


class Event:
    def __init__(self, *, waitable: bool, timed: bool, starts_complete: bool) -> None:
        self.starts_complete = starts_complete
        self.waitable = waitable
        self.timed = timed
        self.record: Record | None = None


def conflicts(
    allocation: Allocation, array: Array, writes: bool, user: Stream | None = None
) -> Iterator[PendingAccess]:
    """Queued accesses that race with one from the stream `user`, or from the host.

    It needs the machine's lock.
    """
    for (stream, queued_writes), queue in allocation.pending.items():
        if stream is user or not (writes or queued_writes):
            continue
        ordered = max(stream.finished, user.after.get(stream, 0) if user else 0)
        for earlier in reversed(queue):
            if earlier.position <= ordered:
                break
            if _overlap(array, earlier.access.array):
                yield earlier


def _overlap(first: Array, second: Array) -> bool:
    try:
        return bool(np.shares_memory(first, second, _OVERLAP_EFFORT))  # type: ignore[arg-type]
    except np.exceptions.TooHardError:
        return True


def _allocation(access: Access) -> Allocation:
    return cast(Allocation, access.allocation)
