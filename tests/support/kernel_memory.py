"""Measures the host memory that kernels need."""

import tracemalloc

import numpy as np

from aclnn_py.operators.kit import parallel
from support.raw_calls import emulated


def many_cores(monkeypatch):
    monkeypatch.setattr(parallel, "thread_count", lambda: 8)
    return emulated("910B")


def ones(device, shape, dtype):
    tensor = device.empty(shape, dtype)
    tensor.copy_from(np.ones((), tensor.dtype))
    return tensor


def traced(device, work):
    """What `work` returns, and the most host memory that it and its kernels held."""
    device.synchronize()
    tracemalloc.start()
    try:
        results = work()
        device.synchronize()
        return results, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def within_budget(device, function, tensors):
    """The function's results, which count as its tensors too."""
    results, peak = traced(device, lambda: function(*tensors))
    assert 0 < peak <= 2 * 4 * sum(each.size for each in (*tensors, *results)) + (64 << 20)
    return results
