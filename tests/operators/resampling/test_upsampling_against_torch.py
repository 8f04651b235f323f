"""Upsampling agrees with PyTorch over many sizes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.layers import image, pairs, run, with_gradient

import aclnn_py as aclnn


@pytest.fixture(scope="module")
def device():
    with aclnn.Device(backend="emulator", soc="950") as device:
        yield device


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


RESIZES = [
    ("Nearest2dV2", "Nearest2dBackward", {"mode": "nearest"}),
    ("NearestExact2d", "NearestExact2dBackward", {"mode": "nearest-exact"}),
    ("Bilinear2d", "Bilinear2dBackwardV2", {"mode": "bilinear", "align_corners": False}),
    ("Bilinear2d", "Bilinear2dBackwardV2", {"mode": "bilinear", "align_corners": True}),
    ("Bicubic2d", "Bicubic2dBackward", {"mode": "bicubic", "align_corners": False}),
    (
        "Bilinear2dAA",
        "Bilinear2dAABackward",
        {"mode": "bilinear", "align_corners": False, "antialias": True},
    ),
    (
        "Bicubic2dAA",
        "Bicubic2dAAGrad",
        {"mode": "bicubic", "align_corners": False, "antialias": True},
    ),
]


@given(st.sampled_from(RESIZES), pairs(2, 12), pairs(2, 20))
def test_upsampling(device, torch, resize, sizes, resized):
    forward, backward, options = resize
    x = image(torch, sizes)
    x, out, incoming, grad = with_gradient(
        torch, x, torch.nn.functional.interpolate(x, resized, **options)
    )
    rest = [options["align_corners"]] if "align_corners" in options else []

    _, found = run(
        device, f"aclnnUpsample{forward}", x, resized, *rest, 0.0, 0.0, np.zeros_like(out)
    )
    np.testing.assert_allclose(found, out, atol=2e-5)
    _, found = run(
        device,
        f"aclnnUpsample{backward}",
        incoming,
        resized,
        x.shape,
        *rest,
        0.0,
        0.0,
        np.ones_like(x),
    )
    np.testing.assert_allclose(found, grad, atol=2e-5, rtol=1e-5)
