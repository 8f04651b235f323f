"""Pooling and upsampling agree with PyTorch over many geometries; faults name their cause."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import aclnn_py as aclnn
from aclnn_py.abi.chips import ASCEND_950
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit.sampling.case import TensorCase
from aclnn_py.operators.kit.sampling.catalog import cases_of


@pytest.fixture(scope="module")
def device():
    device = aclnn.Device(backend="emulator", soc="950")
    yield device
    device.close()


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def run(device, op, *arguments):
    """Call with arrays, and return what each of them holds afterwards."""
    passed = [device.tensor(each) if isinstance(each, np.ndarray) else each for each in arguments]
    device.call(op, *passed)
    return [
        each.numpy()
        for each, given in zip(passed, arguments, strict=True)
        if isinstance(given, np.ndarray)
    ]


def pairs(low, high):
    return st.lists(st.integers(low, high), min_size=2, max_size=2)


def image(torch, sizes):
    """Few distinct values, so that windows hold ties."""
    values = np.random.default_rng(sizes).integers(-2, 3, (2, 2, *sizes))
    return torch.tensor(values, dtype=torch.float32, requires_grad=True)


def with_gradient(torch, x, out):
    incoming = torch.rand(out.shape, generator=torch.Generator().manual_seed(0))
    (grad,) = torch.autograd.grad(out, x, incoming)
    return [each.detach().numpy() for each in (x, out, incoming, grad)]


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


@given(
    st.tuples(st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1)),
    st.tuples(st.integers(0, 4), st.integers(0, 4)),
)
def test_a_seed_and_an_offset_name_one_stream(device, state, other):
    assume(state != other)
    first, again, different = (
        run(device, "aclnnInplaceUniform", np.zeros(32), 0.0, 1.0, *each)[0]
        for each in (state, state, other)
    )
    assert first.tolist() == again.tolist()
    assert not set(first) & set(different)


ONE, THREE = np.zeros((), np.float32), np.ones(3, np.float32)
PLANE, POINT = np.ones((1, 1, 2, 2), np.float32), np.ones((1, 1, 1, 1), np.float32)


@pytest.mark.parametrize(
    ("op", "arguments", "cause"),
    [
        ("aclnnNLLLoss", (THREE[None], np.array([3]), THREE, 1, -100, ONE, ONE), "target holds 3"),
        ("aclnnMultinomial", (-THREE, 1, True, 0, 0, np.array([0])), "not negative"),
        (
            "aclnnAdaptiveMaxPool2dBackward",
            (POINT, PLANE, np.full(POINT.shape, 4), PLANE),
            r"outside 0\.\.3",
        ),
    ],
)
def test_bad_data_faults_the_device(op, arguments, cause):
    device = aclnn.Device(backend="emulator", soc="950")
    with pytest.raises(aclnn.AclError, match=cause) as caught:
        run(device, op, *arguments)
    assert caught.value.status == Status.RT_VECTOR_CORE_EXCEPTION


def attention_arguments(device, why, **changes):
    (case,) = (
        each for each in cases_of("aclnnFlashAttentionScoreV4", ASCEND_950) if why in each.why
    )

    def passed(value):
        if not isinstance(value, TensorCase):
            return value
        data = np.zeros(value.spec.shape) if value.data is None else value.data
        return device.tensor(np.asarray(data, value.spec.acl_dtype.numpy))

    return {name: passed(value) for name, value in case.args.items()} | changes


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"inputLayout": "TND"}, "layout TND"),
        ({"sparseMode": 5}, "sparseMode 5"),
        ({"prefixOptional": [1, 1]}, "prefixOptional"),
        ({"actualSeqQLenOptional": [1, 2]}, "actualSeqQLenOptional"),
        ({"qStartIdxOptional": [4]}, "qStartIdxOptional"),
        ({"sinkOptional": THREE}, "sinkOptional"),
        ({"realShiftOptional": PLANE}, "realShiftOptional"),
    ],
)
def test_attention_refuses_what_it_does_not_emulate_by_name(device, changes, name):
    changes = {
        key: device.tensor(value) if isinstance(value, np.ndarray) else value
        for key, value in changes.items()
    }
    with pytest.raises(aclnn.AclError, match=f"{name}.* is not emulated"):
        device.call(
            "aclnnFlashAttentionScoreV4", **attention_arguments(device, "no mask", **changes)
        )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"innerPrecise": 0}, "wholly masked"), ({"nextTokens": 0}, "outside preTokens")],
)
def test_attention_warns_where_the_chip_would_not_follow_the_mask(device, changes, cause):
    def attend():
        device.call(
            "aclnnFlashAttentionScoreV4", **attention_arguments(device, "padding", **changes)
        )
        device.synchronize()

    with pytest.warns(ChipMayDifferWarning, match=cause):
        attend()
