"""Addbmm needs at most twice its tensors' size in float32, plus 64 MiB."""

import math
import tracemalloc

import numpy as np
import pytest
from support.raw_calls import emulated


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize(("batches", "side"), [(200, 400), (2, 4000)])
def test_peak_memory(batches, side, dtype):
    shapes = {
        "self": (side,),
        "batch1": (batches, side, 2),
        "batch2": (batches, 2, side),
        "out": (side, side),
    }
    device = emulated("910B")
    tensors = {name: device.empty(shape, dtype) for name, shape in shapes.items()}
    for tensor in tensors.values():
        tensor.copy_from(np.ones((), tensor.dtype))
    device.synchronize()
    tracemalloc.start()
    try:
        device.call("aclnnAddbmm", **tensors, beta=2, alpha=1, cubeMathType=3)
        device.synchronize()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0 < peak <= 2 * 4 * sum(map(math.prod, shapes.values())) + (64 << 20)
    assert (tensors["out"][:, 0].numpy() == 2 * batches + 2).all()
