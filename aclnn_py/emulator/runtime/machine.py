"""The state of one emulated machine: its devices, contexts, streams, events and memory."""

from __future__ import annotations

import os
import threading
from typing import Any

from aclnn_py.abi import relay
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import Status
from aclnn_py.emulator import settings
from aclnn_py.emulator.job import Job
from aclnn_py.emulator.phases import Phases
from aclnn_py.emulator.runtime.descriptors import Descriptors, handles
from aclnn_py.emulator.runtime.memory import Allocation, Heap
from aclnn_py.emulator.runtime.streams import Event, Stream
from aclnn_py.operators.kit.refusal import Refusal

_UNREAD_MESSAGES = 16


class Context:
    def __init__(self, device: int, lock: threading.RLock) -> None:
        self.handle = next(handles)
        self.device = device
        self.default_stream = Stream(self, lock)
        # Calls of aclrtSetDevice not yet undone; only a device's default context has any.
        self.users = 0


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.context = 0
        self.messages: list[str] = []
        self.message_buffer: Any = None


class Machine:
    """The runtime that the phases see. `lock` guards its books; no kernel runs under it."""

    def __init__(self, chip: Chip) -> None:
        self.chip = chip
        self.device_count = settings.device_count()
        settings.memory_size()  # a bad setting is reported now, not at the first allocation
        self.lock = threading.RLock()
        self.thread = _PerThread()
        self.contexts: dict[int, Context] = {}
        self.default_contexts: dict[int, Context] = {}
        self.streams: dict[int, Stream] = {}
        self.events: dict[int, Event] = {}
        self.heap = Heap(chip)
        self.pinned: dict[int, Array] = {}
        self.descriptors = Descriptors()
        self.read = self.descriptors.read
        self.is_alive = self.descriptors.is_alive
        self.set_view_shape = self.descriptors.set_view_shape
        self.phases = Phases(self)
        self._forked = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self.lock.acquire,
                after_in_parent=self.lock.release,
                after_in_child=self._after_fork,
            )

    def report(self, message: str) -> None:
        """Add to the calling thread's error text, which piles up until it is read."""
        self.thread.messages.append(message)
        del self.thread.messages[:-_UNREAD_MESSAGES]

    def live_objects(self) -> dict[str, int]:
        return {
            **self.descriptors.live_objects(),
            "executors": len(self.phases.executors),
            "streams": len(self.streams),
            "events": len(self.events),
            "contexts": len(self.contexts) - len(self.default_contexts),
            "allocations": len(self.heap.allocations),
            "host_allocations": len(self.pinned),
        }

    def current_context(self) -> Context:
        context = self.contexts.get(self.thread.context)
        if context is None:
            raise Refusal(
                "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext in it",
                Status.RT_CONTEXT_NULL,
            )
        return context

    def current_device(self) -> int:
        return self.current_context().device

    def any_stream(self, handle: int) -> Stream:
        """For waits and queries, which may name a stream of another context."""
        stream = self.streams.get(handle)
        if handle and stream is None:
            raise Refusal("the stream was destroyed, or is not one", Status.RT_INVALID_HANDLE)
        context = self.current_context()
        return stream or context.default_stream

    def stream(self, handle: int) -> Stream:
        stream = self.any_stream(handle)
        if stream.context is not self.current_context():
            raise Refusal("the stream belongs to another context", Status.RT_STREAM_CONTEXT)
        return stream

    def streams_of(self, context: Context) -> list[Stream]:
        created = [stream for stream in list(self.streams.values()) if stream.context is context]
        return [context.default_stream, *created]

    def event(self, handle: int) -> Event:
        event = self.events.get(handle)
        if event is None:
            raise Refusal("the event was destroyed, or is not one", Status.RT_INVALID_HANDLE)
        return event

    def allocation_at(self, address: int, name: str) -> Allocation:
        with self.lock:
            allocation = self.heap.containing(address, name, Status.PARAM_INVALID)
        if allocation.device != (device := self.current_device()):
            raise Refusal(f"{name} is on device {allocation.device}, not on device {device}")
        return allocation

    def submit(self, stream: int, job: Job) -> None:
        if self._forked:
            self._forked = False
            message = "a chip refuses work from a process forked after its first use; use 'spawn'"
            relay.post(relay.ChipMayDifferWarning(message))
        self.stream(stream).submit(job.name, job.run, job.accesses)

    def _after_fork(self) -> None:
        self._forked = True
        for context in self.contexts.values():
            for stream in self.streams_of(context):
                stream.renew_turn()
        self.lock.release()
