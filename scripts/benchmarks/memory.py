"""Each kernel's peak extra memory, against twice its tensors in float32 plus 64 MiB."""

import math
import tracemalloc

import numpy as np
from measure import Row, emit
from workloads import Workload, products, streaming

import aclnn_py as aclnn

device = aclnn.Device(backend="emulator")


def peak_and_budget(workload: Workload, dtype: str, times: int) -> tuple[int, int]:
    """The peak is all that NumPy and Python allocate during the call, the results included."""
    shapes = [list(shape) for shape in workload.shapes]
    for position in workload.batched:
        shapes[position][workload.batch_axis] *= times
    tensors = [device.empty(shape, dtype) for shape in shapes]
    for tensor in tensors:
        tensor.copy_from(np.ones((), tensor.dtype))
    device.empty_cache()
    tracemalloc.start()
    results = workload.ours(*tensors)
    device.synchronize()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    results = results if isinstance(results, tuple) else [results]
    elements = sum(math.prod(tensor.shape) for tensor in (*tensors, *results))
    return peak, 2 * 4 * elements + (64 << 20)


for workload in (*products(), *streaming()):
    runs = [
        peak_and_budget(workload, d, times) for d in ("float32", "float16") for times in (1, 10)
    ]
    worst = max(runs, key=lambda run: run[0] / run[1])
    emit(Row("Peak extra memory / budget", workload.name, *worst, unit="B", limit=1))
