"""Batch normalisation at sizes and in formats that its samples do not have."""

import numpy as np
import pytest
from support.layers import run

import aclnn_py as aclnn


@pytest.fixture(scope="module")
def device():
    with aclnn.Device(backend="emulator", soc="950") as device:
        yield device


def test_batch_norm_keeps_its_precision_far_from_zero(device):
    x = (1000 + np.random.default_rng(0).standard_normal((64, 2, 32, 32))).astype(np.float32)
    saved = np.zeros(2, np.float32)
    *_, mean, rstd = run(
        device, "aclnnBatchNorm", x, None, None, None, None, True, 0.1, 0.0, x, saved, saved
    )
    np.testing.assert_allclose(mean, x.mean((0, 2, 3), np.float64), rtol=1e-6)
    np.testing.assert_allclose(1 / rstd, x.std((0, 2, 3), np.float64), rtol=1e-5)


def test_batch_norm_takes_channels_last_on_the_950(device):
    x = np.random.default_rng(0).standard_normal((2, 3, 4, 5)).astype(np.float32)
    out, saved = (
        device.empty(x.shape, "float32", "NHWC"),
        [device.empty((5,), "float32") for _ in range(2)],
    )
    device.call(
        "aclnnBatchNorm",
        device.tensor(x, "NHWC"),
        None,
        None,
        None,
        None,
        True,
        0.1,
        0.0,
        out,
        *saved,
    )
    np.testing.assert_allclose(out.numpy(), (x - x.mean((0, 1, 2))) / x.std((0, 1, 2)), atol=1e-5)


@pytest.mark.filterwarnings("error::aclnn_py.ChipMayDifferWarning")
def test_inference_leaves_the_saved_statistics_alone_without_a_warning(device):
    x, ones = np.full((2, 3), 5, np.float32), np.ones(3, np.float32)
    *_, out, mean, _ = run(
        device, "aclnnBatchNorm", x, None, None, ones, 4 * ones, False, 0.1, 0.0, x, ones, ones
    )
    assert (out == 2).all()
    assert (mean == 1).all()
