"""CANN's functions for streams and events."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi.status import Status
from aclnn_py.emulator.runtime.descriptors import handles
from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.emulator.runtime.streams import Event, Record, Stream
from aclnn_py.emulator.runtime.transfers import require_valid
from aclnn_py.operators.kit.refusal import Refusal

MAX_STREAMS = 1984
_EVENT_SYNC, _EVENT_TIME_LINE = 0x1, 0x8


class Scheduling:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def aclrtCreateStream(self, out: Any) -> None:
        require_valid(out, "the stream pointer is NULL")
        context = self._machine.current_context()
        if len(self._machine.streams_of(context)) >= MAX_STREAMS:
            raise Refusal(f"a device has {MAX_STREAMS} streams", Status.RT_NO_STREAM_RESOURCE)
        out[0] = next(handles)
        self._machine.streams[out[0]] = Stream(context)

    def aclrtDestroyStream(self, handle: int) -> None:
        require_valid(handle, "the stream is NULL")
        stream = self._machine.stream(handle)
        if stream.finished < stream.submitted:
            message = "the stream has pending work; synchronise it first"
            raise Refusal(message, Status.RT_PARAM_INVALID)
        del self._machine.streams[handle]

    def aclrtSynchronizeStream(self, handle: int) -> None:
        self._machine.stream(handle).synchronize()

    def aclrtSynchronizeStreamWithTimeout(self, handle: int, milliseconds: int) -> None:
        if milliseconds < -1:
            raise Refusal(f"the timeout is {milliseconds}", Status.RT_PARAM_INVALID)
        self.aclrtSynchronizeStream(handle)

    def aclrtSynchronizeDevice(self) -> None:
        streams = self._machine.streams_of(self._machine.current_context())
        for stream in streams:
            stream.run_until(stream.submitted)
        for stream in streams:
            stream.synchronize()

    def aclrtStreamQuery(self, handle: int, out: Any) -> None:
        require_valid(out, "the status pointer is NULL")
        stream = self._machine.stream(handle)
        out[0] = 0 if stream.poll(stream.submitted) else 1

    def aclrtStreamWaitEvent(self, stream_handle: int, event_handle: int) -> None:
        stream, event = self._machine.stream(stream_handle), self._event(event_handle)
        if not event.waitable:
            raise Refusal("the event was made without ACL_EVENT_SYNC", Status.RT_PARAM_INVALID)
        if event.record is not None:
            stream.wait_for(event.record)

    def aclrtCreateEvent(self, out: Any) -> None:
        self.aclrtCreateEventExWithFlag(out, _EVENT_SYNC | _EVENT_TIME_LINE)

    def aclrtCreateEventExWithFlag(self, out: Any, flags: int) -> None:
        require_valid(out, "the event pointer is NULL")
        if not flags:
            raise Refusal("the event's flags are 0", Status.RT_PARAM_INVALID)
        self._machine.current_context()
        out[0] = next(handles)
        event = Event(waitable=bool(flags & _EVENT_SYNC), timed=bool(flags & _EVENT_TIME_LINE))
        self._machine.events[out[0]] = event

    def aclrtDestroyEvent(self, handle: int) -> None:
        self._event(handle)
        del self._machine.events[handle]

    def aclrtRecordEvent(self, event_handle: int, stream_handle: int) -> None:
        event = self._event(event_handle)
        event.record = Record(self._machine.stream(stream_handle))

    def aclrtQueryEventStatus(self, handle: int, out: Any) -> None:
        require_valid(out, "the status pointer is NULL")
        record = self._event(handle).record
        out[0] = 1 if record is None or record.stream.poll(record.position) else 0

    def aclrtSynchronizeEvent(self, handle: int) -> None:
        if record := self._event(handle).record:
            record.stream.synchronize(record.position)

    def aclrtEventElapsedTime(self, out: Any, start_handle: int, end_handle: int) -> None:
        require_valid(out, "the result pointer is NULL")
        start, end = self._timestamp(start_handle), self._timestamp(end_handle)
        if start.stream is not end.stream:
            raise Refusal("the events were recorded on two streams", Status.RT_PARAM_INVALID)
        out[0] = (end.time - start.time) * 1000

    def _event(self, handle: int) -> Event:
        require_valid(handle, "the event is NULL")
        return self._machine.event(handle)

    def _timestamp(self, handle: int) -> Record:
        event = self._event(handle)
        if not event.timed or event.record is None or not event.record.is_done:
            raise Refusal(
                "the event has no timestamp: it must be made for timing, recorded and waited for",
                Status.RT_EVENT_TIMESTAMP_INVALID,
            )
        return event.record
