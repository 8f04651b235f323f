"""A kernel needs at most twice its tensors' size in float32, plus 64 MiB, on many cores too."""

import pytest
from support.kernel_memory import many_cores, ones, within_budget

import aclnn_py as aclnn


@pytest.fixture
def device(monkeypatch):
    return many_cores(monkeypatch)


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
