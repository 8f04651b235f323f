"""CANN's functions for streams and events."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi.status import Status
from aclnn_py.emulator.callbacks import require_valid
from aclnn_py.emulator.runtime.descriptors import handles
from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.emulator.runtime.streams import Event, Record, Stream
from aclnn_py.operators.kit.refusal import Refusal

MAX_STREAMS = 1984
# An event's flags.
_WAITABLE, _TIMED, _COMBINABLE, _SHARED = 0x5, 0x8, 0xF, 0x40


class Scheduling:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def aclrtCreateStream(self, out: Any) -> None:
        require_valid(out, "the stream pointer is NULL")
        context = self._machine.current_context()
        if len(self._machine.streams_of(context)) >= MAX_STREAMS:
            raise Refusal(f"a device has {MAX_STREAMS} streams", Status.RT_NO_STREAM_RESOURCE)
        out[0] = next(handles)
        self._machine.streams[out[0]] = Stream(context, self._machine.lock)

    def aclrtDestroyStream(self, handle: int) -> None:
        require_valid(handle, "the stream is NULL")
        stream = self._machine.stream(handle)
        if stream.finished < stream.submitted:
            message = "the stream has pending work; synchronise it first"
            raise Refusal(message, Status.RT_PARAM_INVALID)
        del self._machine.streams[handle]

    def aclrtSynchronizeStream(self, handle: int) -> None:
        self._machine.any_stream(handle).synchronize()

    def aclrtSynchronizeStreamWithTimeout(self, handle: int, milliseconds: int) -> None:
        if milliseconds != -1 and milliseconds <= 0:
            message = f"the timeout is {milliseconds}; it must be -1 or positive"
            raise Refusal(message, Status.RT_PARAM_INVALID)
        self.aclrtSynchronizeStream(handle)

    def aclrtSynchronizeDevice(self) -> None:
        streams = self._machine.streams_of(self._machine.current_context())
        for stream in streams:
            stream.run_until(stream.submitted)
        # Every stream's fault is read, and the first one is reported.
        first = None
        for stream in streams:
            try:
                stream.synchronize()
            except Exception as fault:
                first = first or fault
        if first:
            raise first

    def aclrtStreamQuery(self, handle: int, out: Any) -> None:
        require_valid(out, "the status pointer is NULL")
        stream = self._machine.any_stream(handle)
        out[0] = 0 if stream.poll(stream.submitted) else 1

    def aclrtStreamWaitEvent(self, stream_handle: int, event_handle: int) -> None:
        event, stream = self._event(event_handle), self._machine.stream(stream_handle)
        if not event.waitable:
            raise Refusal(
                "the event was made without ACL_EVENT_SYNC", Status.RT_FEATURE_NOT_SUPPORT
            )
        if event.record is not None:
            stream.wait_for(event.record)

    def aclrtCreateEvent(self, out: Any) -> None:
        self._create_event(out, _COMBINABLE, starts_complete=False)

    def aclrtCreateEventExWithFlag(self, out: Any, flags: int) -> None:
        self._create_event(out, flags, starts_complete=True)

    def aclrtDestroyEvent(self, handle: int) -> None:
        self._event(handle)
        del self._machine.events[handle]

    def aclrtRecordEvent(self, event_handle: int, stream_handle: int) -> None:
        event = self._event(event_handle)
        event.record = Record(self._machine.stream(stream_handle))

    def aclrtQueryEventStatus(self, handle: int, out: Any) -> None:
        require_valid(out, "the status pointer is NULL")
        event = self._event(handle)
        record = event.record
        out[0] = int(record.stream.poll(record.position) if record else event.starts_complete)

    def aclrtSynchronizeEvent(self, handle: int) -> None:
        """As in CANN, this reads no fault: that stays for a wait on the stream."""
        if record := self._event(handle).record:
            record.stream.run_until(record.position)

    def aclrtEventElapsedTime(self, out: Any, start_handle: int, end_handle: int) -> None:
        require_valid(out and start_handle and end_handle, "ms or an event is NULL")
        start, end = self._timestamp(start_handle), self._timestamp(end_handle)
        if start.stream is not end.stream:
            raise Refusal("the events were recorded on two streams", Status.RT_PARAM_INVALID)
        out[0] = (end.time - start.time) * 1000

    def _create_event(self, out: Any, flags: int, *, starts_complete: bool) -> None:
        require_valid(out, "the event pointer is NULL")
        if flags == _SHARED:
            message = "events that processes share are not emulated"
            raise Refusal(message, Status.RT_FEATURE_NOT_SUPPORT)
        if not flags or flags & ~_COMBINABLE:
            raise Refusal(f"the flags {flags:#x} are not valid", Status.RT_PARAM_INVALID)
        self._machine.current_context()
        out[0] = next(handles)
        self._machine.events[out[0]] = Event(
            waitable=bool(flags & _WAITABLE),
            timed=bool(flags & _TIMED),
            starts_complete=starts_complete,
        )

    def _event(self, handle: int) -> Event:
        require_valid(handle, "the event is NULL")
        return self._machine.event(handle)

    def _timestamp(self, handle: int) -> Record:
        event = self._event(handle)
        if event.record is None:
            raise Refusal("the event was never recorded", Status.RT_INTERNAL_ERROR)
        if not event.timed or not event.record.is_done:
            raise Refusal(
                "the event has no timestamp: it must be made for timing, and waited for",
                Status.RT_EVENT_TIMESTAMP_INVALID,
            )
        return event.record
