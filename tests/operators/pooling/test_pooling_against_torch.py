"""Pooling agrees with PyTorch over many geometries."""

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


@given(
    pairs(7, 12),
    pairs(1, 4),
    pairs(1, 4),
    pairs(0, 2),
    pairs(1, 2),
    st.booleans(),
    st.sampled_from([1, np.nan, -np.inf]),
)
def test_max_pool(device, torch, sizes, kernel, stride, padding, dilation, ceil_mode, special):
    padding = [min(pad, length // 2) for pad, length in zip(padding, kernel, strict=True)]
    x = image(torch, sizes)
    x.data[0, 0, ::2] = special
    options = kernel, stride, padding, dilation, ceil_mode
    out, indices = torch.nn.functional.max_pool2d(x, *options, return_indices=True)
    x, out, incoming, grad = with_gradient(torch, x, out)

    blank = np.zeros(out.shape, np.int64)
    _, found, found_at = run(
        device, "aclnnMaxPool2dWithIndices", x, *options, np.zeros_like(out), blank
    )
    np.testing.assert_array_equal(found, out)
    np.testing.assert_array_equal(found_at, indices)
    *_, found = run(
        device,
        "aclnnMaxPool2dWithIndicesBackward",
        incoming,
        x,
        found_at,
        *options,
        np.ones_like(x),
    )
    np.testing.assert_allclose(found, grad, atol=1e-5)


@given(
    pairs(4, 12),
    pairs(1, 4),
    pairs(1, 4),
    pairs(0, 2),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, 3]),
)
def test_avg_pool(
    device, torch, sizes, kernel, stride, padding, ceil_mode, counts_padding, divisor
):
    padding = [min(pad, length // 2) for pad, length in zip(padding, kernel, strict=True)]
    x = image(torch, sizes)
    x.data[0, 0, 1, 1] = np.inf  # it must reach only the windows that hold it
    options = kernel, stride, padding, ceil_mode, counts_padding
    x, out, incoming, grad = with_gradient(
        torch, x, torch.nn.functional.avg_pool2d(x, *options, divisor)
    )

    _, found = run(device, "aclnnAvgPool2d", x, *options, divisor or 0, 0, np.zeros_like(out))
    np.testing.assert_allclose(found, out, atol=1e-5)
    *_, found = run(
        device, "aclnnAvgPool2dBackward", incoming, x, *options, divisor or 0, 0, np.ones_like(x)
    )
    np.testing.assert_allclose(found, grad, atol=1e-5)


@pytest.mark.parametrize("op", ["aclnnAvgPool2d", "aclnnMaxPool2dWithIndices"])
def test_a_kernel_far_larger_than_the_image_costs_no_more_than_the_image(device, op):
    x, out = np.arange(4, dtype=np.float32).reshape(1, 1, 2, 2), np.zeros((1, 1, 3, 3), np.float32)
    window = [2**40], [1], [2**39]
    if op == "aclnnAvgPool2d":
        assert (run(device, op, x, *window, False, False, 0, 0, out)[1] == 1.5).all()
    else:
        assert (run(device, op, x, *window, [1], False, out, out.astype(np.int32))[1] == 3).all()


@given(pairs(5, 12), pairs(1, 3), st.sampled_from([1, np.nan, -np.inf]))
def test_adaptive_max_pool_to_a_few_windows(device, torch, sizes, numbers, special):
    x = image(torch, sizes).detach()
    x[0, 0, ::2] = special
    out, indices = (
        each.numpy() for each in torch.nn.functional.adaptive_max_pool2d(x, numbers, True)
    )
    _, found, found_at = run(
        device,
        "aclnnAdaptiveMaxPool2d",
        x.numpy(),
        numbers,
        np.zeros_like(out),
        np.zeros_like(indices),
    )
    np.testing.assert_array_equal(found, out)
    np.testing.assert_array_equal(found_at, indices)
