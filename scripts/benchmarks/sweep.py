"""Every family at a usual size and at ten times that, through torch_npu against the CPU.

It takes the process's CPU time, which a busy machine disturbs least. Rows are in sweep_rows.py.
"""

import sys
import time
from collections.abc import Callable

import torch
import torch_npu  # noqa: F401
from measure import Row, emit
from sweep_rows import FAMILIES, SMALL_JOBS, Job

LIMIT = 10
# Work that takes PyTorch less is judged only if it takes us LIMIT times this.
SHORTEST = 1e-3


def cpu_time(work: Callable[[], object]) -> float:
    """The best time per call of three turns, after a call that warms up."""
    work()
    best = float("inf")
    for _ in range(3):
        start, calls = time.process_time(), 0
        while (taken := time.process_time() - start) < 0.02:
            work()
            calls += 1
        best = min(best, taken / calls)
    return best


def times(job: Job, scale: int) -> tuple[float, float]:
    torch.manual_seed(0)
    torch.npu.empty_cache()
    on_cpu = job.inputs(scale)
    on_npu = [each.npu() for each in on_cpu]
    ours = cpu_time(lambda: (job.work(*on_npu), torch.npu.synchronize()))
    peer = cpu_time(lambda: job.work(*on_cpu))
    return ours, peer


def is_asked_for(name: str) -> bool:
    return not sys.argv[1:] or any(word.lower() in name.lower() for word in sys.argv[1:])


for name, (job, limit) in SMALL_JOBS.items():
    if is_asked_for(f"small {name}"):
        emit(Row("A part of a large tensor / PyTorch", name, *times(job, 1), limit=limit))
for family, jobs in FAMILIES.items():
    for name, job in jobs.items():
        for scale in (1, 10) if is_asked_for(f"{family} {name}") else ():
            ours, peer = times(job, scale)
            if peer >= SHORTEST or ours >= LIMIT * SHORTEST:
                emit(
                    Row(
                        f"Sweep of {family} / PyTorch", f"{name}, x{scale}", ours, peer, limit=LIMIT
                    )
                )
