"""Graph capture: work that is kept as a list of steps, to be run again at the same addresses.

Steps are listed in the order of their calls, which respects every event between the streams of a
capture. c/detours.c knows which streams and events take part.
"""

from __future__ import annotations

import ctypes
import itertools
import threading
from dataclasses import dataclass, field
from typing import Any

from aclnn_py.abi.status import Status
from aclnn_py.emulator.callbacks import require_valid
from aclnn_py.emulator.dropin.backlog import Backlog
from aclnn_py.emulator.dropin.native import Detour, Native
from aclnn_py.emulator.dropin.replay import Kernels, Slot, Step, Transfer
from aclnn_py.emulator.job import Job
from aclnn_py.operators.kit.refusal import Refusal

_RELAXED = 2
_GROUP_OUT_OF_ORDER = Status.ACL_STREAM_TASK_GROUP_STATUS
_group_handles = itertools.count(0x00C0_0000_0000_0000, 64)


@dataclass
class Group:
    slots: list[Slot] = field(default_factory=list)
    # The name of a task in it that is no operator.
    stranger: str = ""


@dataclass
class Graph:
    origin: int
    device: int
    # The only one that may end the capture; None for any.
    thread: int | None
    steps: list[Step] = field(default_factory=list)
    groups: dict[int, Group] = field(default_factory=dict)
    # By stream.
    open_groups: dict[int, Group] = field(default_factory=dict)


@dataclass
class Update:
    group: Group
    done: int = 0


class Captures:
    """The methods with CANN's names are its functions."""

    def __init__(self, native: Native, backlog: Backlog) -> None:
        self._native = native
        self._backlog = backlog
        # All by the handles of their detours.
        self._captures: dict[int, Graph] = {}
        self._updates: dict[int, Update] = {}
        self._graphs: dict[int, Graph] = {}

    def takes_job(self, stream: int, job: Job) -> bool:
        """Keep an operator, if its stream is in a capture or an update."""
        graph, update = self._add_task(stream)
        if update:
            _replace(update, job)
        elif graph:
            if job.resizes_outputs:
                raise Refusal(
                    f"{job.name} cannot be captured in a graph, since the host must wait for the "
                    "shape of its result. Use a form with a fixed shape, such as torch.where",
                    Status.RT_STREAM_CAPTURED,
                )
            last = graph.steps[-1] if graph.steps else None
            if not isinstance(last, Kernels):
                graph.steps.append(last := Kernels(self._backlog))
            last.slots.append(slot := Slot(job))
            if group := graph.open_groups.get(stream):
                group.slots.append(slot)
        return bool(graph or update)

    def takes_step(self, stream: int, name: str, step: Step) -> bool:
        """Likewise for any other work."""
        graph, update = self._add_task(stream)
        if update:
            raise _mismatch(update, f"has {name}")
        if graph:
            graph.steps.append(step)
            if group := graph.open_groups.get(stream):
                group.stranger = name
        return bool(graph)

    def keep_transfer(self, stream: int, address: int) -> None:
        transfer = Transfer(self._native, ctypes.string_at(address, self._native.transfer_size))
        if not self.takes_step(stream, transfer.name, transfer):
            transfer(stream)

    def aclmdlRICaptureBegin(self, stream: int, mode: int) -> None:
        require_valid(stream, "the stream is NULL")
        self._require_plain(stream, "begin a capture")
        if not 0 <= mode <= _RELAXED:
            raise Refusal(f"the capture mode {mode} is unknown", Status.RT_PARAM_INVALID)
        for handle in list(self._graphs):
            if not self._native.is_alive(handle):
                self._graphs.pop(handle, None)
        thread = None if mode == _RELAXED else threading.get_ident()
        graph = Graph(stream, self._native.current_device(b""), thread)
        self._captures[self._native.begin_detour(stream, Detour.CAPTURE, mode)] = graph

    def aclmdlRICaptureEnd(self, stream: int, out: Any) -> None:
        handle, graph = self._capture_on(stream)
        if not out:
            raise Refusal("modelRI is NULL", Status.RT_PARAM_INVALID)
        out[0] = 0
        if stream != graph.origin:
            message = "a capture must end on the stream on which it began"
            raise Refusal(message, Status.RT_STREAM_CAPTURE_UNMATCHED)
        refusal = None
        if graph.thread not in (None, threading.get_ident()):
            message = "a capture must end in the thread that began it, unless its mode is relaxed"
            refusal = Refusal(message, Status.RT_STREAM_CAPTURE_WRONG_THREAD)
        elif graph.open_groups:
            refusal = Refusal("the capture ends inside a task group", _GROUP_OUT_OF_ORDER)
        del self._captures[handle]
        status = self._native.close_detour(handle, not refusal)
        if refusal:
            raise refusal
        if status == Status.RT_STREAM_UNJOINED:
            raise Refusal(
                "a stream joined the capture and did not rejoin. After its last work, make the "
                "capturing stream wait for it (wait_stream)",
                status,
            )
        if status:
            raise Refusal("an earlier error has invalidated the capture", status)
        self._graphs[handle] = graph
        out[0] = handle

    def aclmdlRIExecuteAsync(self, handle: int, stream: int) -> None:
        require_valid(handle, "modelRI is NULL")
        if handle in self._captures:
            raise Refusal("the graph's capture has not ended", Status.RT_MODEL_CAPTURED)
        graph = self._graphs.get(handle)
        if graph is None or not self._native.is_alive(handle):
            raise Refusal("the graph was destroyed, or is not one", Status.RT_INVALID_HANDLE)
        self._require_plain(stream, "replay a graph")
        if (device := self._native.current_device(b"")) != graph.device:
            message = f"the graph was captured on device {graph.device}, not on device {device}"
            raise Refusal(message, Status.RT_MODEL_CONTEXT)
        for step in graph.steps:
            step(stream)

    def aclmdlRICaptureTaskGrpBegin(self, stream: int) -> None:
        _, graph = self._capture_on(stream)
        if stream in graph.open_groups:
            raise Refusal("the stream is in a task group already", _GROUP_OUT_OF_ORDER)
        graph.open_groups[stream] = Group()

    def aclmdlRICaptureTaskGrpEnd(self, stream: int, out: Any) -> None:
        require_valid(out, "handle is NULL")
        _, graph = self._capture_on(stream)
        out[0] = 0
        group = graph.open_groups.pop(stream, None)
        if group is None:
            raise Refusal("no task group was begun on the stream", _GROUP_OUT_OF_ORDER)
        if group.stranger:
            message = f"a task group may hold only operators, and this one has {group.stranger}"
            raise Refusal(message, Status.ACL_STREAM_TASK_GROUP_INTR)
        out[0] = next(_group_handles)
        graph.groups[out[0]] = group

    def aclmdlRICaptureTaskUpdateBegin(self, stream: int, handle: int) -> None:
        require_valid(handle, "handle is NULL")
        require_valid(stream, "the stream is NULL")
        self._require_plain(stream, "update a graph")
        graphs = {**self._captures, **self._graphs}
        owner = next((each for each, graph in graphs.items() if handle in graph.groups), 0)
        if not self._native.is_alive(owner):
            message = "the task group is not one, or its graph was destroyed"
            raise Refusal(message, Status.RT_INVALID_HANDLE)
        group = graphs[owner].groups[handle]
        if any(update.group is group for update in list(self._updates.values())):
            raise Refusal("another stream is updating the task group", _GROUP_OUT_OF_ORDER)
        self._updates[self._native.begin_detour(stream, Detour.UPDATE)] = Update(group)

    def aclmdlRICaptureTaskUpdateEnd(self, stream: int) -> None:
        detour = self._detour_of(stream)
        if detour in self._captures:
            raise _in_capture("update a graph")
        update = self._updates.pop(detour, None)
        if update is None:
            raise Refusal("no update was begun on the stream", _GROUP_OUT_OF_ORDER)
        self._native.close_detour(detour, False)
        if update.done < len(update.group.slots):
            raise _mismatch(update, "ends")

    def _add_task(self, stream: int) -> tuple[Graph | None, Update | None]:
        if not self._captures and not self._updates:
            return None, None
        detour = self._native.detour_of(stream, True)
        return self._captures.get(detour), self._updates.get(detour)

    def _detour_of(self, stream: int) -> int:
        require_valid(stream, "the stream is NULL")
        self._native.require_stream(stream)
        detour: int = self._native.detour_of(stream, False)
        return detour

    def _capture_on(self, stream: int) -> tuple[int, Graph]:
        handle = self._detour_of(stream)
        if handle not in self._captures:
            raise Refusal("the stream is not in a graph capture", Status.RT_STREAM_NOT_CAPTURED)
        return handle, self._captures[handle]

    def _require_plain(self, stream: int, action: str) -> None:
        self._native.require_stream(stream)
        detour = self._native.detour_of(stream, False)
        if detour in self._captures:
            raise _in_capture(action)
        if detour in self._updates:
            raise Refusal(f"a stream cannot {action} during an update", _GROUP_OUT_OF_ORDER)


def _in_capture(action: str) -> Refusal:
    return Refusal(f"a stream that is in a capture cannot {action}", Status.RT_STREAM_CAPTURED)


def _replace(update: Update, job: Job) -> None:
    slots = update.group.slots
    if update.done == len(slots) or slots[update.done].job.name != job.name:
        raise _mismatch(update, f"has {job.name}")
    slots[update.done].job = job
    update.done += 1


def _mismatch(update: Update, what: str) -> Refusal:
    names = ", ".join(slot.job.name for slot in update.group.slots)
    return Refusal(
        f"an update must repeat the operators of its task group ({names}), but after "
        f"{update.done} of them it {what}",
        Status.RT_INTERNAL_ERROR,
    )
