"""The typed functions give the formula without ever making a call in which the chip may differ."""

import itertools

import ml_dtypes
import numpy as np
import pytest
from support import plain_loops
from support.raw_calls import random_array

import aclnn_py as aclnn
from aclnn_py.testing import assert_close

F32, F16, BF16 = np.float32, np.float16, ml_dtypes.bfloat16
pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("npu")]


def integers(shape, dtype=F32, seed=0):
    return np.asarray(np.random.default_rng(seed).integers(-3, 4, shape)).astype(dtype)


def assert_equal(got, want):
    assert got.shape == np.shape(want)
    np.testing.assert_array_equal(got.astype(np.complex128), want)


@pytest.mark.parametrize("batches", [(1, 1), (1, 3), (3, 1), (1, 0), (0, 1), (0, 0)])
@pytest.mark.parametrize("dtypes", [(F32, F32), (F16, F16), (F32, F16), (F32, BF16), (F16, BF16)])
def test_addbmm_steers_round_the_bias_route(batches, dtypes):
    for rows, inner, columns in itertools.product((0, 1, 2), (0, 1, 3), (0, 1, 4)):
        batch1 = integers((batches[0], rows, inner), dtypes[1], 1)
        batch2 = integers((batches[1], inner, columns), dtypes[1], 2)
        for shape in [(columns,), (1, columns)]:
            input = integers(shape, dtypes[0]) + dtypes[0](4)
            want = plain_loops.addbmm(input, batch1, batch2)
            assert_equal(aclnn.addbmm(input, batch1, batch2), want)
            if shape == want.shape:
                assert aclnn.addbmm_(input, batch1, batch2) is input
                assert_equal(input, want)


@pytest.mark.parametrize(
    "one", [1, True, 1 + 2**-23, 1 - 2**-23, np.float16(1), aclnn.Scalar(1.001, "bfloat16")]
)
def test_every_spelling_of_one_is_steered(one):
    arrays = integers(4), integers((1, 2, 3)), integers((2, 3, 4))
    got = aclnn.addbmm(*arrays, beta=one, alpha=one)
    assert_close(got, plain_loops.addbmm(*arrays), scale=10.0)


def test_an_empty_result_may_have_another_dtype():
    out = np.empty((0, 4), F16)
    assert aclnn.addbmm(integers(4), integers((2, 0, 3)), integers((2, 3, 4)), out=out) is out


@pytest.mark.parametrize(
    ("shapes", "words"),
    [
        ([(2,), (1, 2, 3), (1, 4, 2)], "batch1 is (1, 2, 3) and batch2 is (1, 4, 2); their inner"),
        ([(2,), (2, 3), (3, 2)], "batch1 is (2, 3); its rank must be 3"),
        ([(3,), (2, 0, 3), (2, 3, 4)], "self is (3,) and the product is (0, 4)"),
    ],
)
@pytest.mark.npu_emulator  # it expects the emulator's words
def test_addbmm_refusals_name_the_callers_shapes(shapes, words):
    with pytest.raises(aclnn.AclError) as caught:
        aclnn.addbmm(*map(integers, shapes))
    assert words in str(caught.value)


@pytest.mark.npu_emulator  # it expects the emulator's words
def test_bad_addbmm_arguments_leave_the_input_alone():
    input, batch = integers((1, 2)), integers((1, 2, 2))
    with pytest.raises(
        aclnn.AclError, match=r"selfRef receives the result, so it must be \(2, 2\)"
    ):
        aclnn.addbmm_(input, batch, batch)
    with pytest.raises(TypeError, match="alpha must be a real number"):
        aclnn.addbmm_(input, batch[:, :1], batch, alpha=1j)
    with pytest.raises(aclnn.AclError, match=r"astype\(np.float32\)"):
        aclnn.addbmm_(input, batch[:, :1].astype(np.float64), batch)
    assert_equal(input, integers((1, 2)))


def test_hardtanh_and_its_gradient(npu):
    input, grad = (random_array(np.random.default_rng(i), (4, 6), BF16) for i in range(2))
    want = np.where(np.abs(input.astype(F32)) < 0.5, grad.astype(F32), 0)
    assert_equal(aclnn.hardtanh_backward(grad, input, -0.5, 0.5), want)
    assert aclnn.hardtanh_backward(grad, input, -0.5, 0.5, out=grad) is grad
    assert_equal(grad, want)
    clipped = input.astype(F32).clip(-0.5, 0.5)
    assert_equal(aclnn.hardtanh(input, -0.5, 0.5), clipped)
    assert_equal(aclnn.hardtanh_(input, -0.5, 0.5), clipped)
    with pytest.raises(ValueError, match=r"out is \(6, 4\), but the result is \(4, 6\)"):
        aclnn.hardtanh_backward(grad, input, out=grad.T)


@pytest.mark.parametrize(
    ("values", "bounds", "want"),
    [
        (np.int8([-100, 100]), (-1000, 1000), [-100, 100]),
        (np.uint8([0, 200]), (-1, 1), [0, 1]),
        (np.int32([-5, 5]), (0, np.inf), [0, 5]),
        (np.int64([2**60 + 1, 2**61]), (-(2**70), 2**60 + 3), [2**60 + 1, 2**60 + 3]),
    ],
)
def test_integers_are_clamped_exactly(values, bounds, want):
    assert aclnn.hardtanh(values, *bounds).tolist() == want
    assert aclnn.hardtanh_(values.copy(), *bounds).tolist() == want


@pytest.mark.parametrize("bounds", [(200, 300), (-300, -200), (np.nan, 1), (0, np.nan)])
def test_a_clamped_integer_must_fit_its_dtype(bounds):
    with pytest.raises(ValueError, match="would not fit input's int8"):
        aclnn.hardtanh(np.int8([1]), *bounds)


@pytest.mark.parametrize(
    ("operator", "function", "arguments", "want"),
    [
        ("aclnnHardtanh", aclnn.hardtanh, (1, 2), [1, 1, 2, 2]),
        ("aclnnReflectionPad3d", aclnn.reflection_pad3d, ([1, 0, 0, 0, 0, 0],), [1, 0, 1, 2, 3]),
    ],
)
def test_a_forward_result_may_overlap_its_input(npu, operator, function, arguments, want):
    shared = npu.tensor(np.arange(8, dtype=F32).reshape(1, 1, 1, 8))
    input, out = shared[..., :4], shared[..., 2 : 2 + len(want)]
    assert function(input, *arguments, out=out).numpy().ravel().tolist() == want
    with pytest.warns(aclnn.ChipMayDifferWarning, match="overlaps"):
        npu.call(operator, input, *arguments, out)


def test_a_scaled_addend_may_overlap_the_result(npu):
    shared, batch = npu.tensor(np.float32([[1, 2, 3]])), npu.tensor(np.ones((1, 1, 2), F32))
    operands, out = (shared[:, :2], batch[..., :1], batch), shared[:, 1:]
    assert aclnn.addbmm(*operands, beta=2, alpha=0, out=out).numpy().tolist() == [[2, 4]]
    with pytest.warns(aclnn.ChipMayDifferWarning, match="overlaps"):
        npu.call("aclnnAddbmm", *operands, 2, 0, out, 0)


def test_overlap_is_seen_through_a_wrapped_address(npu):
    base = npu.tensor(np.float32([0, 2, 0, 2, 0]))
    out = npu.wrap(base.address, aclnn.TensorSpec(4, "float32", offset=1), owner=base)
    aclnn.hardtanh_backward(npu.tensor(np.ones(4, F32)), base[:4], out=out)
    assert base.numpy().tolist() == [0, 1, 0, 1, 0]


def test_a_pad_that_is_too_large_is_blamed_before_out():
    with pytest.raises(aclnn.AclError, match=r"padding\[0\] \(left\) is 2"):
        aclnn.reflection_pad3d(integers((1, 2, 2, 2)), 2, out=integers((1, 6, 6, 6)))


@pytest.mark.parametrize("start", [0, 1, 20])
def test_hardtanh_backward_into_its_own_storage(npu, start):
    values = integers(40) / 2
    shared = npu.tensor(values)
    aclnn.hardtanh_backward(shared[:20], shared[:20], out=shared[start : start + 20])
    values[start : start + 20] = np.where(np.abs(values[:20]) < 1, values[:20], 0)
    assert_equal(shared.numpy(), values)


@pytest.mark.parametrize("dtype", [F32, F16, BF16, np.float64, np.complex64])
@pytest.mark.parametrize("lead", [(2,), (1, 2)])
@pytest.mark.parametrize(
    "padding",
    [
        (2, 1, 0, 2, 1, 1),
        (-1, 2, 1, -2, 0, -1),
        (8, -3, 0, 0, 0, 0),
        (-11, 8, 0, 0, 0, 0),  # only the mirror image is left
        (-4, -5, 1, 1, 0, 0),  # nothing is left
    ],
)
def test_reflection_padding_crops_on_every_route(dtype, lead, padding):
    shape = (*lead, 2, 3, 9)
    growth = np.add(padding[4::-2], padding[5::-2])
    grad, input = integers((*lead, *(shape[-3:] + growth)), dtype), integers(shape, dtype, 1)
    want = plain_loops.reflection_pad3d_backward(grad, shape, padding)
    out = np.full(shape, np.nan, dtype)
    assert_equal(aclnn.reflection_pad3d_backward(grad, input, padding, out=out), want)
    if grad.size:  # the forward is the gradient's adjoint
        padded = aclnn.reflection_pad3d(input, padding).astype(want.dtype)
        assert (padded * grad.astype(want.dtype)).sum() == (want * input.astype(want.dtype)).sum()


@pytest.mark.parametrize("labels", [("ND", "NCDHW"), ("NDHWC", "NDHWC")])
@pytest.mark.parametrize("pad", [1, -1])
def test_padding_takes_labelled_tensors(npu, labels, pad):
    grad, input = integers((1, 2, *[3 + 2 * pad] * 3)), integers((1, 2, 3, 3, 3))
    tensors = [npu.tensor(array, label) for array, label in zip((grad, input), labels, strict=True)]
    got = aclnn.reflection_pad3d_backward(*tensors, pad).numpy()
    assert_equal(got, plain_loops.reflection_pad3d_backward(grad, input.shape, [pad] * 6))
    assert aclnn.reflection_pad3d(tensors[1], pad).shape == grad.shape


def test_padding_into_the_gradients_own_storage(npu):
    grad, padding = integers((1, 2, 2, 4)), (1, 1, 0, 0, 0, 0)
    on_device = npu.tensor(grad)
    out = on_device.reshape(-1)[:8].reshape(1, 2, 2, 2)
    aclnn.reflection_pad3d_backward(on_device, out, padding, out=out)
    assert_equal(out.numpy(), plain_loops.reflection_pad3d_backward(grad, out.shape, padding))


@pytest.mark.parametrize(
    ("grad", "input", "padding", "error", "words"),
    [
        ((0, 1, 4, 4, 4), (1, 1, 2, 2, 2), 1, ValueError, r"grad_output is \(0, 1, 4, 4, 4\)"),
        ((2, 1, 4, 4, 4), (0, 1, 2, 2, 2), 1, ValueError, r"padding is \(0, 1, 4, 4, 4\)"),
        ((1, 2, 2, 2), (1, 3, 3, 3), -1, aclnn.AclError, r"it must be \(1, 1, 1, 1\)"),
        ((2, 1, 1, 1), (1, 3, 3, 3), -1, aclnn.AclError, r"561103.*gradOutput is \(2, 1, 1, 1\)"),
        ((1, 6, 6, 6), (1, 2, 2, 2), 2, aclnn.AclError, r"padding\[0\] \(left\) is 2"),
        ((1, 2, 2, 2), (1, 2, 2, 2), (), aclnn.AclError, "padding has 0 values; it must have 6"),
        ((1, 2, 2, 2), (1, 2, 2, 2), [0.0] * 6, TypeError, r"padding\[0\] must be an integer"),
    ],
)
@pytest.mark.npu_emulator  # it expects the emulator's words
def test_padding_refusals(grad, input, padding, error, words):
    with pytest.raises(error, match=words):
        aclnn.reflection_pad3d_backward(integers(grad), integers(input), padding)
