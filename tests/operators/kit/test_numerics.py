"""The quick conversions give the bits that NumPy and ml_dtypes give."""

import math

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aclnn_py.abi import dtypes as dt
from aclnn_py.operators.kit.numerics import cast, round_to, round_to_hf32, store, widen

NARROW = pytest.mark.parametrize("dtype", [dt.FLOAT16, dt.BFLOAT16], ids=str)


@pytest.fixture(autouse=True)
def _quiet():
    with np.errstate(all="ignore"):
        yield


def assert_same_bits(got, want):
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    is_nan = want != want
    np.testing.assert_array_equal(got != got, is_nan)
    bits = f"u{want.itemsize}"
    np.testing.assert_array_equal(got.view(bits)[~is_nan], want.view(bits)[~is_nan])


def boundaries():
    """Every float32 on or beside a value or a tie of float16, bfloat16 or HF32."""
    steps = np.arange(1 << 21, dtype=np.uint32) << np.uint32(11)
    return np.concatenate([steps - np.uint32(1), steps, steps + np.uint32(1)]).view(np.float32)


@NARROW
def test_every_16_bit_value_widens_exactly(dtype):
    values = np.arange(1 << 16, dtype=np.uint16).view(dtype.numpy)
    finite = values[np.isfinite(values.astype(np.float32))]
    for each in (values, finite):
        assert_same_bits(widen(each), each.astype(np.float32))


@NARROW
@pytest.mark.parametrize("limit", [None, 65520])
def test_every_rounding_boundary(dtype, limit):
    values = boundaries()
    if limit:  # so that no block leaves the quick path
        values = values[np.abs(values) < limit]
    want = values.astype(dtype.numpy)
    assert_same_bits(cast(values, dtype), want)
    assert_same_bits(round_to(values, dtype), want.astype(np.float32))


@NARROW
@pytest.mark.parametrize(
    "view",
    [
        np.transpose,
        lambda x: x.swapaxes(1, 2),
        lambda x: x[::-1, :, ::2],
        lambda x: np.broadcast_to(x[:1], x.shape),
        lambda x: x[0, 0, 0, ...],
        lambda x: x[:0],
    ],
)
def test_any_layout(dtype, view):
    wide = np.random.default_rng(0).standard_normal((3, 200, 300), np.float32)
    narrow = wide.astype(dtype.numpy)
    assert_same_bits(cast(view(wide), dtype), view(narrow))
    assert_same_bits(widen(view(narrow)), view(narrow).astype(np.float32))
    assert_same_bits(round_to(view(wide), dtype), view(narrow).astype(np.float32))


@NARROW
def test_store_broadcasts_and_writes_only_its_view(dtype):
    values = np.random.default_rng(0).standard_normal((300, 300), np.float32)
    for result in (values, values[0]):
        out = np.zeros((300, 600), dtype.numpy)
        store(out[:, ::2], result)
        assert_same_bits(out[:, ::2], np.broadcast_to(result, values.shape).astype(dtype.numpy))
        assert not out[:, 1::2].view(np.uint16).any()


def test_subnormals_survive_a_processor_that_flushes_them():
    torch = pytest.importorskip("torch")
    values = np.tile(np.arange(1024, dtype=np.uint16), 16).view(np.float16)
    want = values.astype(np.float32)
    torch.set_flush_denormal(True)
    try:
        got = widen(values)
        back = cast(got, dt.FLOAT16)
    finally:
        torch.set_flush_denormal(False)
    assert_same_bits(got, want)
    assert_same_bits(back, values)


@pytest.mark.parametrize("bits", [10, 11])
def test_hf32_at_every_rounding_boundary(bits):
    values = boundaries()[::3]
    exact = values.astype(np.float64)
    unit = np.ldexp(1.0, np.maximum(np.frexp(exact)[1] - 1, -126) - bits)
    want = np.copysign(np.floor(np.abs(exact) / unit + 0.5) * unit, exact).astype(np.float32)
    assert_same_bits(round_to_hf32(values, bits), want)


@given(st.floats(width=32), st.sampled_from([10, 11]))
def test_hf32_is_idempotent_and_symmetric(value, bits):
    rounded = round_to_hf32(np.array(value, np.float32), bits)
    assert math.isnan(rounded) == math.isnan(value)
    assert_same_bits(round_to_hf32(rounded, bits), rounded)
    assert_same_bits(round_to_hf32(np.array(-value, np.float32), bits), np.asarray(-rounded))


def test_other_dtypes_are_left_alone():
    for dtype in (np.int16, np.uint16, np.float32, np.float64, ml_dtypes.float8_e5m2):
        array = np.zeros(20_000, dtype)
        assert widen(array) is array
