"""A kernel needs at most twice its tensors' size in float32, plus 64 MiB, on many cores too."""

import tracemalloc

import numpy as np
import pytest
from support.raw_calls import emulated

import aclnn_py as aclnn
from aclnn_py.operators.kit import parallel


@pytest.fixture
def device(monkeypatch):
    monkeypatch.setattr(parallel, "thread_count", lambda: 8)
    return emulated("910B")


def ones(device, shape, dtype):
    tensor = device.empty(shape, dtype)
    tensor.copy_from(np.ones((), tensor.dtype))
    return tensor


def within_budget(device, function, tensors):
    """The function's results, which count as its tensors too."""
    device.synchronize()
    tracemalloc.start()
    try:
        results = function(*tensors)
        device.synchronize()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0 < peak <= 2 * 4 * sum(each.size for each in (*tensors, *results)) + (64 << 20)
    return results


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize(("batches", "side"), [(200, 400), (2, 4000)])
def test_addbmm(device, batches, side, dtype):
    shapes = (side,), (batches, side, 2), (batches, 2, side)
    (out,) = within_budget(
        device,
        lambda *operands: [aclnn.addbmm(*operands, beta=2, cube_math_type=3)],
        [ones(device, shape, dtype) for shape in shapes],
    )
    assert (out[:, 0].numpy() == 2 * batches + 2).all()


def test_a_convolution_whose_columns_dwarf_its_tensors(device):
    shapes = (8, 16, 28, 28), (8, 64, 36, 36), (16, 64, 9, 9)
    gradients = within_budget(
        device, aclnn.convolution_backward, [ones(device, shape, "float32") for shape in shapes]
    )
    assert (gradients.grad_weight.numpy() == 8 * 28 * 28).all()
