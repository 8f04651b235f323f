"""Streams and events."""

from __future__ import annotations

from aclnn_py.abi.ffi import ffi
from aclnn_py.binding.card import Card, entered_streams, leave_block
from aclnn_py.binding.queue import Queue
from aclnn_py.binding.resource import Resource

_EVENT_SYNC_AND_TIMING = 0x1 | 0x8


class Stream(Resource):
    """A queue of work, from `Device.stream`. Launches inside its `with` block go to it.

    No stream waits for another unless told to, the default stream included. Leaving the block
    neither waits nor closes.
    """

    def __init__(self, card: Card, *, default: bool = False) -> None:
        super().__init__(card)
        self._is_default = default
        if default:
            self._queue = card.default_queue
            return
        with card.context.bound():
            self._queue = card.open_queue()
            self._is_open = True

    @property
    def handle(self) -> int:
        """The aclrtStream, for other libraries. The default stream's is 0."""
        return self._open_queue().handle

    def synchronize(self) -> None:
        """Wait for its work, and raise AclError if any of it faulted."""
        self._open_queue().synchronize()

    def query(self) -> bool:
        """Whether its work has finished."""
        return self._open_queue().is_idle()

    def record(self) -> Event:
        """A new event that happens once the work queued so far has run."""
        return Event(self._card).record(self)

    def wait(self, other: Event | Stream) -> None:
        """Make later work on this stream wait for an event, or for another stream's work so far."""
        _require_peer(self, "other", other, Event, Stream)
        event = other.record() if isinstance(other, Stream) else other
        position = event._recorded()
        with self._card.context.bound():
            self._card.context.call("aclrtStreamWaitEvent", self.handle, event._handle)
            self._queue.note_wait_for(*position)

    def __enter__(self) -> Stream:
        self._open_queue()
        entered_streams.set((self, *entered_streams.get()))
        return self

    def __exit__(self, *exception: object) -> None:
        leave_block(entered_streams, self)

    def __eq__(self, other: object) -> bool:
        if self._is_default and isinstance(other, Stream):
            return other._queue is self._queue
        return other is self

    def __hash__(self) -> int:
        return hash(self._queue) if self._is_default else id(self)

    def __repr__(self) -> str:
        return f"<{'default ' if self._is_default else ''}Stream on {self._card.name}>"

    def _open_queue(self) -> Queue:
        if not self._is_default:
            self._require_open()
        return self._queue

    def _release(self) -> None:
        try:
            self._queue.synchronize()
        except BaseException:
            # The fault has been reported, but work may remain. Another try is left for later.
            self._card.abandoned.append(self._release)
            raise
        self._card.close_queue(self._queue)


class Event(Resource):
    """A point in a stream, from `Device.event` or `Stream.record`, to wait for or to time."""

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self._position: tuple[Queue, int] | None = None
        with card.context.bound():
            self._handle = card.context.create("aclrtCreateEventExWithFlag", _EVENT_SYNC_AND_TIMING)
            self._is_open = True

    def record(self, stream: Stream | None = None) -> Event:
        """Place it after the work queued so far on `stream`, by default the current one."""
        self._require_open()
        if stream is not None:
            _require_peer(self, "stream", stream, Stream)
        queue = stream._open_queue() if stream else self._card.current_queue()
        with self._card.context.bound():
            epoch = queue.end_epoch()
            self._card.context.call("aclrtRecordEvent", self._handle, queue.handle)
            self._position = queue, epoch
        return self

    def synchronize(self) -> None:
        """Wait until it has happened.

        A fault before it is raised now, unless its stream is busy with later work. It is then
        raised by whatever next waits for that stream, or reads its results.
        """
        queue, epoch = self._recorded()
        context = self._card.context
        with context.bound():
            if status := context.function("aclrtSynchronizeEvent")(self._handle):
                context.fail(status, "aclrtSynchronizeEvent", tuple(queue.launches.copy()))
        queue.finish(epoch)
        queue.check_if_idle(epoch)

    def query(self) -> bool:
        """Whether it has happened."""
        self._recorded()
        status = ffi.new("int*")
        with self._card.context.bound():
            self._card.context.call("aclrtQueryEventStatus", self._handle, status)
        return bool(status[0] == 1)

    def elapsed_time(self, end: Event) -> float:
        """Milliseconds from this event to a later one on the same stream. It waits for both."""
        _require_peer(self, "end", end, Event)
        for event in (self, end):
            event.synchronize()
            Queue.check(*event._recorded())
        milliseconds = ffi.new("float*")
        with self._card.context.bound():
            self._card.context.call(
                "aclrtEventElapsedTime", milliseconds, self._handle, end._handle
            )
        return float(milliseconds[0])

    def __repr__(self) -> str:
        return f"<Event on {self._card.name}>"

    def _recorded(self) -> tuple[Queue, int]:
        self._require_open()
        if self._position is None:
            raise ValueError("the event has not been recorded")
        return self._position

    def _release(self) -> None:
        self._card.context.call("aclrtDestroyEvent", self._handle)


def _require_peer(first: Resource, name: str, second: Resource, *kinds: type[Resource]) -> None:
    if not isinstance(second, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise TypeError(f"{name} must be of type {wanted}, not {type(second).__name__}")
    if first._card is not second._card:
        raise ValueError(f"{first} and {second} are on different devices")
