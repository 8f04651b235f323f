"""The multi-label margin loss."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.layers import run

import aclnn_py as aclnn
from aclnn_py.abi.relay import ChipMayDifferWarning


@pytest.fixture(scope="module")
def device():
    with aclnn.Device(backend="emulator", soc="950") as device:
        yield device


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@given(st.integers(1, 40), st.integers(1, 70), st.integers(0, 2))
def test_it_agrees_with_pytorch(device, torch, samples, classes, reduction):
    random = np.random.default_rng([samples, classes])
    x, labels = (
        random.standard_normal((samples, classes), np.float32),
        random.integers(-1, classes, (samples, classes)),
    )
    expected, marks = torch.ops.aten.multilabel_margin_loss_forward(
        torch.tensor(x), torch.tensor(labels), reduction
    )
    *_, loss, found = run(
        device,
        "aclnnMultilabelMarginLoss",
        x,
        labels,
        reduction,
        np.zeros(expected.shape, np.float32),
        x,
    )
    np.testing.assert_allclose(loss, expected, rtol=1e-5, atol=1e-6)
    np.testing.assert_array_equal(found, marks)


def test_the_mean_of_an_empty_batch_is_left_unwritten_with_a_warning(device):
    x, loss = np.zeros((0, 3), np.float32), np.full((), 7, np.float32)
    with pytest.warns(ChipMayDifferWarning, match="out"):
        *_, found, _ = run(device, "aclnnMultilabelMarginLoss", x, x.astype(np.int64), 1, loss, x)
    assert found == 7
