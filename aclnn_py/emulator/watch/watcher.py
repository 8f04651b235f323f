"""Notes each operator call of a job. In a preflight, it also goes on past those that fail."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Sequence
from typing import Any

from aclnn_py.abi import relay
from aclnn_py.abi.chips import CHIPS, Chip
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.signature import ParameterKind
from aclnn_py.abi.status import Status
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.emulator.job import Job
from aclnn_py.emulator.phases import missing_operator
from aclnn_py.emulator.watch import journal, orders
from aclnn_py.emulator.watch.recorder import Recorder
from aclnn_py.emulator.watch.sketch import sketch
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, tensors_in
from aclnn_py.operators.kit.record import Record
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import find_operator

# The most parameters that an operator of CANN has, and some more.
_MOST_ARGUMENTS = 64
_TENSOR_KINDS: tuple[ParameterKind, ...] = ("tensor", "tensor_list")


class Watcher:
    def __init__(self, native: Native, runtime: DropInRuntime) -> None:
        self.native, self.runtime = native, runtime
        given = orders()
        self.is_preflight = bool(given.preflight)
        self.recorder = Recorder(given, runtime.chip) if given.record else None
        # Missing operators, whose phase two gets no executor.
        self.passed_over: set[str] = set()

    def operator(
        self, record: Record, values: Sequence[Any], judge: Callable[[Chip], Launch]
    ) -> Launch:
        outputs = [each for each, role in zip(values, record.roles, strict=True) if role != "in"]
        try:
            return self.judge(record.signature.name, values, tensors_in(outputs), judge)
        except Refusal as refusal:
            if self.recorder:
                self.recorder.refused(record.signature, values, refusal)
            raise

    def judge(
        self,
        name: str,
        values: Sequence[Any],
        outputs: list[TensorArg],
        judge: Callable[[Chip], Launch],
    ) -> Launch:
        """Phase one. In a preflight, a call that fails gets a launch that guesses `outputs`."""
        where = journal.place()
        journal.note("operators", name, where=where)
        try:
            launch = judge(self.runtime.chip)
        except Refusal as refusal:
            note_failure(name, shapes_of(values), refusal, self._on_other_chip(judge), where)
            if self.is_preflight:
                return _guessing(outputs)
            raise
        note_doubts(name, values, where)
        if launch.refusal:
            note_failure(name, shapes_of(values), launch.refusal, self._on_other_chip(judge), where)
        return _guessing(outputs) if launch.refusal and self.is_preflight else launch

    def job(self, name: str, values: Sequence[Any], launch: Launch) -> Job:
        try:
            return WatchedJob(self, name, values, launch)
        except Refusal as refusal:
            if launch.kernel is not _guess:
                note_failure(name, shapes_of(values), refusal)
            if self.is_preflight:
                return Job(name, NOTHING, self.runtime)
            raise

    def passes_over(self, name: str, arguments: int) -> bool:
        """Note a missing operator. The result is whether the job is to go on without it.

        With no signature, we cannot tell its outputs. By CANN's custom the last tensor is one.
        """
        tensors = self._tensors_among(arguments)
        journal.note("operators", name)
        note_failure(name, shapes_of(tensors), missing_operator(name))
        if self.is_preflight:
            self.passed_over.add(name)
            for tensor in tensors:
                is_output = tensor is tensors[-1] and "Inplace" not in name
                with contextlib.suppress(Refusal):
                    launch = _guessing([tensor])
                    accesses = Job(name, launch, self.runtime).accesses
                    kept = set() if is_output else {tensor.name}
                    sketch(self.native, name, launch, accesses, kept, None)
        return self.is_preflight

    def copy(self, count: int, is_guessed: bool) -> None:
        """Between the host and a device."""
        where = journal.place()
        journal.note("copies", "a copy", where=where)
        if is_guessed:
            cause = "the job read a value that was not computed"
            journal.note("guessed", "a value", f"{count:,} bytes", cause, where=where)

    def _on_other_chip(self, judge: Callable[[Chip], Launch]) -> str:
        other = next(chip for chip in CHIPS if chip.family != self.runtime.chip.family)
        try:
            return "" if judge(other).refusal else f"the {other.family} accepts this call"
        except Refusal:
            return ""
        finally:
            relay.collect()

    def _tensors_among(self, arguments: int) -> list[TensorArg]:
        """A handle is never a number that means anything else, so it shows among the words."""
        words = ffi.new("uint64_t[]", _MOST_ARGUMENTS)
        self.native.read_arguments(arguments, b"q" * _MOST_ARGUMENTS, ffi.cast("char*", words))
        found: list[Any] = []
        for handle in filter(self.native.is_alive, dict.fromkeys(words)):
            for kind in _TENSOR_KINDS:
                with contextlib.suppress(Refusal):
                    found.append(self.runtime.read(kind, handle, f"tensor{len(found)}"))
        return tensors_in(found)


class WatchedJob(Job):
    def __init__(self, watcher: Watcher, name: str, values: Sequence[Any], launch: Launch) -> None:
        super().__init__(name, launch, watcher.runtime)
        self._watcher, self._values, self._where = watcher, values, journal.place()
        self._record = find_operator(name)
        self._operands = list(self.accesses)  # without the workspace

    def run(self) -> None:
        recorder = self._watcher.recorder
        case = (
            recorder and self._record and recorder.case(self._record, self._values, self._operands)
        )
        try:
            if self._watcher.is_preflight:
                self._sketch()
            else:
                super().run()
        except Refusal as fault:
            note_failure(self.name, shapes_of(self._values), fault, where=self._where)
            if recorder and case:
                recorder.keep(case, fault)
            if not self._watcher.is_preflight:
                raise
            sketch(self._watcher.native, self.name, self._launch, self._operands, set(), None)
        else:
            note_doubts(self.name, self._values, self._where)
            if recorder and case:
                recorder.keep(case)

    def _sketch(self) -> None:
        roles = zip(self._values, self._record.roles, strict=True) if self._record else ()
        in_place = {each.name for each in tensors_in([v for v, role in roles if role == "inout"])}
        if not self._record and self._launch.fills_outputs:  # a graph operator's update
            in_place = {each.name for each in self._operands}
        run = None if self._launch.kernel is _guess else super().run
        is_true = sketch(
            self._watcher.native, self.name, self._launch, self._operands, in_place, run
        )
        if self.resizes_outputs and not is_true:
            cause = "the shape of its result depends on values that were not computed"
            journal.note("guessed", self.name, shapes_of(self._values), cause, where=self._where)


def note_failure(
    name: str, shapes: str, refusal: Refusal, advice: str = "", where: str = ""
) -> None:
    is_missing = refusal.status == Status.INNER_FIND_KERNEL_ERROR or "not emulated" in str(refusal)
    cause = str(refusal).removeprefix(f"{name}: ")
    if is_missing:
        journal.note("not_emulated", name, shapes, cause, where=where)
    else:
        journal.note("refused", name, shapes, f"{cause} ({refusal.status:d})", advice, where)


def note_doubts(name: str, values: Sequence[Any], where: str) -> None:
    for item in relay.posted.get(threading.get_ident(), ()):
        if isinstance(item, relay.ChipMayDifferWarning):
            journal.note("may_differ", name, shapes_of(values), str(item), where=where)


def shapes_of(values: Sequence[Any]) -> str:
    return journal.listed(f"{tensor.name} {tensor}" for tensor in tensors_in(values))


def _guess() -> None:
    """Stands for the kernel of a call that failed. It never runs."""


def _guessing(outputs: list[TensorArg]) -> Launch:
    return Launch(_guess, (), outputs)
