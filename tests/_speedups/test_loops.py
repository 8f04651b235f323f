"""Each loop against the NumPy code that defines it."""

import sys

import ml_dtypes
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.emulate import plain_environment, run

import aclnn_py as aclnn
from aclnn_py import _speedups
from aclnn_py.abi import dtypes as dt
from aclnn_py.operators.convolution.geometry import Axis
from aclnn_py.operators.convolution.kernels import Results, Tensors, convolve
from aclnn_py.operators.kit import numerics
from aclnn_py.operators.matmul.cube import Precision
from aclnn_py.operators.padding.kernels import fold

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
HALVES = [np.float16, ml_dtypes.bfloat16]
FLOATS = [np.float32, *HALVES]
BITS = np.arange(1 << 16, dtype=np.uint16)
VIEWS = {
    "whole": lambda x: x,
    "odd length": lambda x: x[3:-2],
    "strided": lambda x: x[::3],
    "backwards": lambda x: x[::-1],
    "rows": lambda x: x[:63000].reshape(30, 100, 21)[::2, :, 1:],
    "transposed": lambda x: x[:63000].reshape(300, 210).T,
    "unaligned": lambda x: np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1),
}


def assert_same_bits(first, second):
    assert (first.shape, first.dtype) == (second.shape, second.dtype)
    np.testing.assert_array_equal(*(x.view(f"u{x.itemsize}") for x in (first, second)))


def without_nans(values):
    return np.where(np.isnan(values), values.dtype.type(1), values)


def around_every_value(dtype):
    """Each 16-bit value as float32, with the ties beside it and their neighbours."""
    bits = BITS.view(dtype).astype(np.float32).view(np.uint32)
    half = 1 << (12 if dtype is np.float16 else 15)
    steps = np.array([0, 1, half - 1, half, half + 1, 2 * half - 1], np.uint32)
    near = (bits[:, None] + steps).ravel().view(np.float32)
    subnormal_ties = (np.arange(2048, dtype=np.float32) + 0.5) * np.float32(2.0**-24)
    return np.concatenate([near, subnormal_ties, np.float32([1e-45, 1e-30, 65520, 7e4, 3.4e38])])


@pytest.mark.parametrize("nans", [False, True])
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", HALVES)
def test_conversions(both_ways, dtype, view, nans):
    narrow, wide = BITS.view(dtype), around_every_value(dtype)
    narrow, wide = (VIEWS[view](x if nans else without_nans(x)) for x in (narrow, wide))
    for name, function in [
        ("convert", lambda: numerics.widen(narrow)),
        ("convert", lambda: numerics.cast(wide, dt.as_dtype(dtype))),
        ("round_through", lambda: numerics.round_to(wide, dt.as_dtype(dtype))),
        ("round_to_hf32", lambda: numerics.round_to_hf32(wide, 10 + (dtype is np.float16))),
    ]:
        in_c, in_numpy, used = both_ways(function)
        assert_same_bits(in_c, in_numpy)
        assert nans or used == {name}


@pytest.mark.parametrize("length", [257, 263, 264, 271])
def test_nothing_is_written_past_a_view(both_ways, length):
    def stored():
        memory = np.zeros((2, 2 * length + 9), np.float16)
        numerics.store(memory[0, 1 : 1 + length], np.ones(length, np.float32))
        numerics.store(memory[1, 1 : 1 + 2 * length : 2], np.ones(length, np.float32))
        return memory

    in_c, in_numpy, used = both_ways(stored)
    assert_same_bits(in_c, in_numpy)
    assert used == {"convert"}


@pytest.mark.parametrize("soc", ["910B", "950"])
@pytest.mark.parametrize("bounds", [(-1, 1), (0, 6), (-0.0, 1e-7), (-np.inf, -0.3), (2, 1)])
@pytest.mark.parametrize("dtype", FLOATS)
def test_hardtanh_backward(both_ways, soc, dtype, bounds):
    device = aclnn.Device(backend="emulator", soc=soc)
    values = BITS.view(np.float16 if dtype is np.float32 else dtype).astype(dtype)[3:]
    grads = np.random.default_rng(0).permutation(values)
    for finite in (False, True):
        tensors = [np.where(np.isfinite(grads), grads, dtype(-2)) if finite else grads, values]
        tensors, out = list(map(device.tensor, tensors)), device.empty(values.shape, dtype)

        def computed():
            device.call("aclnnHardtanhBackward", *tensors, *map(float, bounds), out)  # noqa: B023
            return out.numpy()  # noqa: B023

        in_c, in_numpy, used = both_ways(computed)
        assert_same_bits(in_c, in_numpy)
        assert ("hardtanh_backward" in used) == finite


@pytest.mark.parametrize("name", ["Add", "Sub", "Mul", "Div"])
@pytest.mark.parametrize("dtype", HALVES)
def test_arithmetic(both_ways, dtype, name):
    device, alpha = aclnn.Device(backend="emulator", soc="950"), [1] * (name in ("Add", "Sub"))
    for usable in (np.isfinite, lambda x: True):
        values = np.where(usable(BITS.view(dtype)) & (BITS << 1 != 0), BITS.view(dtype), dtype(3))
        values = np.concatenate([values, values[:257]]).reshape(-1, 273)
        x, y = values, np.random.default_rng(0).permutation(values.ravel()).reshape(values.shape)
        for second in (y, y[0], y[:, :1], 1.7):

            def computed(x=x, second=second):
                is_number = isinstance(second, float)
                first, other = device.tensor(x), second if is_number else device.tensor(second)
                out, op = device.empty(x.shape, dtype), name + "s" * is_number
                device.call(f"aclnn{op}", first, other, *alpha, out)
                device.call(f"aclnnInplace{op}", first, other, *alpha)
                return np.stack([out.numpy(), first.numpy()])

            in_c, in_numpy, used = both_ways(computed)
            assert_same_bits(in_c, in_numpy)
            if usable is np.isfinite and not (name == "Div" and isinstance(second, float)):
                assert any(loop.startswith("arithmetic") for loop in used)


def drawn(shape, dtype=np.float32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


@given(st.data(), st.lists(st.integers(1, 19), min_size=1, max_size=3), st.sampled_from(FLOATS))
def test_reflection(both_ways, data, sizes, dtype):
    pads = [[data.draw(st.integers(0, size - 1)) for _ in range(2)] for size in sizes]
    grads = drawn((2, *(size + sum(pair) for size, pair in zip(sizes, pads, strict=True))), dtype)

    def folded():
        out = np.empty((2, *sizes), dtype)
        fold("reflect", [pad for pair in pads[::-1] for pad in pair], grads, out)
        return out

    in_c, in_numpy, used = both_ways(folded)
    assert_same_bits(in_c, in_numpy)
    assert "fold_reflection" in used


@given(
    st.sampled_from([(), (3,)]),
    st.tuples(st.integers(1, 16), st.integers(1, 70), st.integers(1, 35)),
    st.sampled_from(dt.HALVES),
    st.booleans(),
)
def test_thin_products(both_ways, batch, sizes, dtype, transposed):
    rows, inner, columns = sizes
    left, right = (
        drawn((*batch, rows, inner), dtype.numpy),
        drawn((*batch, inner, columns), dtype.numpy),
    )
    if transposed:
        right = right.swapaxes(-1, -2).copy().swapaxes(-1, -2)
    *results, used = both_ways(lambda: Precision(dtype, None, dtype).sums(left, right))
    exact = left.astype(np.float64) @ right.astype(np.float64)
    for result in results:
        np.testing.assert_allclose(result, exact, rtol=1e-5, atol=1e-5)
    assert "thin_product" in used


AXES = st.builds(
    Axis,
    name=st.just("H"),
    wide=st.integers(1, 20),
    kernel=st.integers(1, 5),
    stride=st.integers(1, 3),
    dilation=st.integers(1, 2),
    before=st.integers(0, 3),
    after=st.integers(0, 3),
)


@settings(max_examples=120)
@given(
    st.lists(AXES, min_size=1, max_size=2),
    st.sampled_from(["narrow", "wide", "weight", "wide weight", "narrow weight"]),
    st.sampled_from([None, None, 0, 1, 2]),
)
def test_depthwise(both_ways, axes, wanted, infinite):
    axes = tuple(axis._replace(narrow=axis.stops) for axis in axes)
    assume(all(axis.narrow for axis in axes))
    wide, narrow, kernel = (
        [getattr(a, name) for a in axes] for name in ("wide", "narrow", "kernel")
    )
    operands = Tensors(drawn((2, 3, *wide)), drawn((2, 3, *narrow)), drawn((3, 1, *kernel)))
    if infinite is not None:
        operands[infinite].flat[-1] = np.inf

    def convolved():
        results = {name: np.full_like(getattr(operands, name), 7) for name in wanted.split()}
        convolve(axes, 3, operands, Results(**results))
        return results

    in_c, in_numpy, used = both_ways(convolved)
    for name in in_c:
        np.testing.assert_allclose(in_c[name], in_numpy[name], rtol=1e-5, atol=2e-5)
    assert infinite is not None or used == {"depthwise"}


def test_the_variable_turns_it_off_and_doctor_says_so():
    doctor = sys.executable, "-m", "aclnn_py", "doctor", "--backend", "emulator"
    said = run(*doctor, env=plain_environment(ACLNN_PY_SPEEDUPS=0, COLUMNS=200)).stdout
    assert "turned off by ACLNN_PY_SPEEDUPS" in said


def test_a_build_of_other_sources_is_not_used(monkeypatch):
    if not _speedups.native:
        pytest.skip(f"the extension is {_speedups.state}")
    monkeypatch.setattr(_speedups, "checksum", lambda: _speedups.native.CHECKSUM + 1)
    assert _speedups._load()[0] is None
