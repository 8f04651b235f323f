"""assert_close passes what a correct chip may give, and catches the usual faults of a kernel."""

import ml_dtypes
import numpy as np
import pytest
from support import plain_loops, raw_calls
from support.raw_calls import random_array

from aclnn_py.operators.kit.numerics import round_to_hf32
from aclnn_py.testing import assert_close

F32, F16, BF16 = np.float32, np.float16, ml_dtypes.bfloat16


@pytest.mark.parametrize(
    ("actual", "expected", "options", "passes"),
    [
        (F32([1 + 2**-20]), [1.0], {}, True),
        (F32([1 + 2**-16]), [1.0], {}, False),
        (F32([1 + 2**-11]), [1.0], {"cube_math_type": 3}, True),
        (F32([1 + 2**-11]), [1.0], {"cube_math_type": 4}, False),
        (F32([1 + 2**-8]), [1.0], {"dtype": "bfloat16"}, True),
        (F32([1 + 2**-8]), [1.0], {"dtype": "float16"}, False),
        (F32([1e-6]), [0.0], {"reduction_length": 100, "scale": 1.0}, True),
        (F32([1e-6]), [0.0], {"reduction_length": 100}, False),
        (F32([2e-20]), [1e-20], {}, False),  # there is no fixed absolute tolerance
        (F32([1.05]), [1.0], {"rtol": 0.1}, True),
        (F32([1 + 2**-23]), [1.0], {"rtol": 0, "atol": 0}, False),
        (F32([np.nan, np.inf, -0.0]), [np.nan, np.inf, 0.0], {}, True),
        (F32([np.nan]), [1.0], {"atol": np.inf}, False),
        (F32([1.0]), [np.nan], {}, False),
        (F32([-np.inf]), [np.inf], {}, False),
        (F32([3e38]), [np.inf], {}, False),
        (F16([np.inf]), [1e5], {}, True),
        (F16([np.inf]), [6e4], {}, False),
        (F16([0]), [1e-8], {}, True),
        (np.complex64([1 + 1j]), [1 + 1j], {}, True),
        (np.complex64([1 + 1j]), [1 - 1j], {}, False),
        (np.int64([2**60 + 1]), np.int64([2**60]), {}, False),
        (np.array([True]), [False], {}, False),
        (F32(1), 2.0, {}, False),
        (F32([1, 1]), [1.0], {}, False),  # nothing broadcasts
        (np.zeros((0, 2), F32), np.zeros((0, 2)), {}, True),
    ],
)
@pytest.mark.filterwarnings("error")
def test_verdicts(actual, expected, options, passes):
    if passes:
        assert_close(actual, expected, **options)
    else:
        with pytest.raises(AssertionError):
            assert_close(actual, expected, **options)


def test_the_message_shows_the_worst_element():
    words = r"grad: 2 of 4 elements .* at \(1, 0\): got 9.0, expected 3.0"
    with pytest.raises(AssertionError, match=words):
        assert_close(F32([[1, 2.5], [9, 4]]), [[1.0, 2.0], [3.0, 4.0]], name="grad")


def test_device_and_torch_tensors_keep_their_dtypes(npu):
    assert_close(npu.tensor(np.array([1.0], BF16)), [1.004])
    torch = pytest.importorskip("torch")
    assert_close(torch.ones(1, dtype=torch.bfloat16, requires_grad=True), [1.004])
    with pytest.raises(AssertionError):
        assert_close(torch.ones(1), [1.004])


def product(left, right):
    return np.einsum("bik,bkj->ij", left, right)


WRONG_ADDBMM = {
    "drops one term": lambda s, a, b: s + product(a, b) - np.outer(a[0, :, 0], b[0, 0]),
    "drops a batch": lambda s, a, b: s + product(a[1:], b[1:]),
    "forgets self": lambda s, a, b: product(a, b),
    "adds self twice": lambda s, a, b: 2 * s + product(a, b),
    "transposes self": lambda s, a, b: s.T + product(a, b),
    "is 5% too large": lambda s, a, b: 1.05 * (s + product(a, b)),
    "skips the last column": lambda s, a, b: (s + product(a, b)) * (np.arange(24) < 23),
}


@pytest.mark.parametrize(("dtype", "mode"), [(F32, 0), (F32, 2), (F32, 3), (F16, 0), (BF16, 0)])
@pytest.mark.parametrize(("batches", "inner"), [(2, 4), (16, 64)])
def test_wrong_addbmm_kernels_are_caught(dtype, mode, batches, inner):
    rng = np.random.default_rng(0)
    shapes = (24, 24), (batches, 24, inner), (batches, inner, 24)
    arrays = [random_array(rng, shape, dtype) for shape in shapes]
    wide = [array.astype(np.float64) for array in arrays]
    want = wide[0] + product(*wide[1:])
    options = {"cube_math_type": mode, "reduction_length": batches * inner}
    for soc in ("910B", "950"):
        assert_close(raw_calls.addbmm(soc, *arrays, mode=mode), want, **options)
    for kernel in WRONG_ADDBMM.values():
        with pytest.raises(AssertionError):
            assert_close(kernel(*wide).astype(dtype), want, **options)


@pytest.mark.parametrize("dtype", [F32, F16, BF16])
def test_too_little_precision_is_caught(dtype):
    rng = np.random.default_rng(0)
    left, right = (random_array(rng, (2048, 24), dtype).astype(F32) for _ in "ab")
    want = left.T.astype(np.float64) @ right
    if dtype is F32:  # HF32 where full precision was asked for
        got = round_to_hf32(left, 11).T @ round_to_hf32(right, 11)
    else:  # a 16-bit accumulator
        got = np.zeros((24, 24), dtype)
        for column, row in zip(left, right, strict=True):
            got = (got.astype(F32) + np.outer(column, row)).astype(dtype)
    assert_close((left.T @ right).astype(dtype), want, reduction_length=2048)
    with pytest.raises(AssertionError):
        assert_close(got, want, reduction_length=2048)


@pytest.mark.parametrize("dtype", [F32, BF16])
def test_wrong_padding_and_hardtanh_kernels_are_caught(dtype):
    grad = random_array(np.random.default_rng(0), (2, 5, 5, 5), dtype)
    shape, padding = (2, 3, 3, 3), [1] * 6
    want = plain_loops.reflection_pad3d_backward(grad, shape, padding)
    for wrong in (
        grad[:, 1:-1, 1:-1, 1:-1],
        raw_calls.pad_backward("950", grad, shape, padding, "aclnnReplicationPad3dBackward"),
        raw_calls.pad_backward("950", grad, shape, [2, 0, 1, 1, 1, 1]),
    ):
        with pytest.raises(AssertionError):
            assert_close(wrong, want, reduction_length=27)
    self, ones = np.array([-1, 0, 1], dtype), np.ones(3, dtype)
    with pytest.raises(AssertionError):  # the bounds let the gradient through
        assert_close(ones, plain_loops.hardtanh_backward("950", ones, self, -1, 1))
