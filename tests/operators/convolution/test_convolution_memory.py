"""A kernel needs at most twice its tensors' size in float32, plus 64 MiB, on many cores too."""

import pytest
from support.kernel_memory import many_cores, ones, within_budget

import aclnn_py as aclnn


@pytest.fixture
def device(monkeypatch):
    return many_cores(monkeypatch)


def test_a_convolution_whose_columns_dwarf_its_tensors(device):
    shapes = (8, 16, 28, 28), (8, 64, 36, 36), (16, 64, 9, 9)
    gradients = within_budget(
        device, aclnn.convolution_backward, [ones(device, shape, "float32") for shape in shapes]
    )
    assert (gradients.grad_weight.numpy() == 8 * 28 * 28).all()
