"""The steps of a captured graph. A replay gives each the stream to queue itself on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from aclnn_py.emulator.dropin.backlog import Backlog
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.job import Job
from aclnn_py.operators.kit.refusal import Refusal, device_fault

Step: TypeAlias = Callable[[int], None]


@dataclass
class Slot:
    """An operator's place in a graph. An update changes its job, also in a replay that waits."""

    job: Job


class Kernels:
    """Operators that follow each other, and so need only one place in a stream's backlog."""

    # Each finds its memory when it runs.
    accesses = ()
    resizes_outputs = False

    def __init__(self, backlog: Backlog) -> None:
        self.slots: list[Slot] = []
        self._backlog = backlog

    def __call__(self, stream: int) -> None:
        self._backlog.run(stream, self)

    def run(self) -> None:
        kept = {}
        for slot in self.slots:
            job = slot.job
            for name, allocation, *_ in job.accesses:
                if allocation.address not in kept:
                    try:
                        kept[allocation.address] = self._backlog.kept(allocation)
                    except Refusal:
                        raise _freed(job.name, name) from None
            job.run()


class Transfer:
    """A copy, a fill, or a write of a value or a wait for one, as c/transfers.c describes it."""

    def __init__(self, native: Native, description: bytes) -> None:
        action = ("MemcpyAsync", "MemsetAsync", "ValueWrite", "ValueWait")[description[0]]
        self.name = f"aclrt{action}"
        self._native = native
        self._description = description

    def __call__(self, stream: int) -> None:
        if self._native.queue_transfer(stream, self._description):
            self._native.set_error("")
            self._native.fault(stream, _freed(self.name, "its source or destination"))


def _freed(task: str, what: str) -> Refusal:
    return device_fault(
        f"{task}: the memory of {what} was freed after the capture. A replay uses the captured "
        "addresses, so keep those tensors alive, and copy new inputs into them"
    )
