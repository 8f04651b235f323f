"""The emulator's kernels against PyTorch on the CPU, through the public API with a synchronise."""

import sys

import torch
from measure import Row, emit, race
from workloads import Workload, products, streaming

import aclnn_py as aclnn

device = aclnn.Device(backend="emulator")


def measure(group: str, workload: Workload, dtype: str, limit: float | None) -> None:
    name = workload.name if dtype == "float32" else f"{workload.name}, {dtype}"
    if not all(word.lower() in f"{name} {dtype}".lower() for word in sys.argv[1:]):
        return
    torch.manual_seed(0)
    theirs = [torch.randn(shape).to(getattr(torch, dtype)) for shape in workload.shapes]
    tensors = [device.tensor(each) for each in theirs]

    def ours() -> None:
        workload.ours(*tensors)
        device.synchronize()

    emit(Row(group, name, *race(ours, lambda: workload.peer(*theirs)), limit=limit))
    device.empty_cache()


for dtype in ("float32", "float16", "bfloat16"):
    full_width = dtype == "float32"
    for workload in products():
        limit = 1.5 if full_width and workload.depthwise else None
        measure(f"Products in {dtype} / PyTorch", workload, dtype, limit)
    for workload in streaming():
        measure("4M elements / PyTorch", workload, dtype, 1)
