"""Times workloads on one card, in a worker process."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from typing import Any

from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.binding.device import Device
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools import timing
from aclnn_py.tools.bench.workloads import BUILT_IN, Workload, Workloads, workload_of
from aclnn_py.tools.workers.machine import CardService
from aclnn_py.tools.workers.serving import announce

_WARM_UP_CALLS = 2
_SIGN_OF_LIFE_SECONDS = 0.25


class Timer(CardService):
    _workload: Workload | None = None

    def prepare(self, job: str | Case, dtype: str, size: str) -> Iterator[None]:
        """Apart from the timing, so that all cards start on that at the same moment."""
        self._workload = None
        announce("preparing the operands")
        if isinstance(job, str):
            self._workload = BUILT_IN[job](Workloads(self.device, as_dtype(dtype), size == "large"))
        else:
            self._workload = workload_of(self.device, job)
        for _ in range(_WARM_UP_CALLS):
            announce("warming up")
            _milliseconds(self.device, self._workload, 1)
        yield None

    def time(self, repeat: int) -> Iterator[dict[str, Any]]:
        assert self._workload
        yield measure(self.device, self._workload, repeat)


def measure(device: Device, workload: Workload, repeat: int) -> dict[str, Any]:
    """Latency is the median of calls that are timed alone; throughput is of calls in a row."""
    started, announced, alone = time.monotonic(), -_SIGN_OF_LIFE_SECONDS, []
    for _ in range(repeat):
        if time.monotonic() - announced >= _SIGN_OF_LIFE_SECONDS:
            announce("timing single calls")
            announced = time.monotonic()
        alone.append(_milliseconds(device, workload, 1) * 1000)
    announce("timing calls in a row", 10 * (time.monotonic() - started))
    seconds = _milliseconds(device, workload, repeat) / 1000
    rate = repeat / seconds if seconds > 0 else None
    return {
        "shape": workload.shape,
        **timing.summarise(alone),
        "calls_per_second": rate,
        "throughput": rate and rate * workload.amount / 1e9,
        "unit": f"G{workload.unit}/s",
    }


def _milliseconds(device: Device, workload: Workload, calls: int) -> float:
    with contextlib.closing(device.event()) as start, contextlib.closing(device.event()) as end:
        start.record()
        if workload.blocks:  # It does not queue behind the event, so the event must be past.
            start.synchronize()
        for _ in range(calls):
            workload.call()
        return start.elapsed_time(end.record())
