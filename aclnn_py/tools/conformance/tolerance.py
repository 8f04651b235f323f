"""How far a correct result may lie from a more precise reference."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array, DType, DTypeLike, as_dtype
from aclnn_py.binding.specs import as_int

# Half a unit in the last place. The wide types get 16 times that, since their functions
# (exp, division) are not correctly rounded and nothing narrower hides it.
_ROUNDOFF = {
    dt.FLOAT8_E5M2: 2.0**-3,
    dt.FLOAT8_E4M3FN: 2.0**-4,
    dt.BFLOAT16: 2.0**-8,
    dt.FLOAT16: 2.0**-11,
    dt.FLOAT32: 2.0**-20,
    dt.COMPLEX64: 2.0**-20,
    dt.FLOAT64: 2.0**-49,
    dt.COMPLEX128: 2.0**-49,
}
# The 950's HF32 and float16 both keep ten bits of mantissa.
_REDUCED_ROUNDOFF = 2.0**-11
_REDUCING_MODES = (
    CubeMathType.ALLOW_FP32_DOWN_PRECISION,
    CubeMathType.USE_FP16,
    CubeMathType.USE_HF32,
)
_SMALLEST_FLOAT16 = 2.0**-24
_SMALLEST_NORMAL_FLOAT32 = 2.0**-126


def tolerances(
    dtype: DType, cube_math_type: int, reduction_length: int, scale: float | Array
) -> tuple[float, float | Array]:
    """The relative and the absolute tolerance, for results whose typical size is `scale`.

    The last roundings are relative to each element. Those of the terms are not, because terms
    cancel: they add up like a random walk, to a share of the typical result.
    """
    if dtype not in _ROUNDOFF:
        return 0.0, 0.0
    roundoff = _ROUNDOFF[dtype]
    if cube_math_type in _REDUCING_MODES:
        roundoff = max(roundoff, _REDUCED_ROUNDOFF)
    accumulator = 2.0**-53 if dtype in (dt.FLOAT64, dt.COMPLEX128) else 2.0**-24
    share = roundoff
    if reduction_length > 1:
        share = 8 * (roundoff + accumulator * math.sqrt(reduction_length))
    through_float16 = dtype is dt.FLOAT16 or cube_math_type == CubeMathType.USE_FP16
    underflow = _SMALLEST_FLOAT16 if through_float16 else _SMALLEST_NORMAL_FLOAT32
    return 4 * roundoff, share * scale + underflow


def widened(array: Array) -> Array:
    """Floats as float64 and complex numbers as complex128; other arrays as they are."""
    if array.dtype.kind in "biu" or array.dtype.names:
        return array
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def assert_close(
    actual: Any,
    expected: Any,
    *,
    dtype: DTypeLike | None = None,
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
    reduction_length: int = 1,
    scale: float | Array | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    name: str = "result",
) -> None:
    """Raise AssertionError, showing the worst element, unless `actual` is close to `expected`.

    Both may be arrays, device tensors or torch tensors, and must have one shape. The tolerance
    follows from `dtype` (the narrowest that values passed through; by default `actual`'s),
    `cube_math_type`, `reduction_length` (how many terms each element sums) and `scale` (the
    typical size of a result before terms cancel; by default the median size of `expected`).
    `rtol` and `atol` override it. Integers must be equal; NaN and infinities must match.
    """
    __tracebackhide__ = True
    got, want = _as_array(actual), _as_array(expected)
    if got.shape != want.shape:
        raise AssertionError(f"{name} has shape {got.shape}, expected {want.shape}")
    if reduction_length < 0:
        raise ValueError(f"reduction_length is {reduction_length}; it cannot be negative")
    cube_math_type = as_int("cube_math_type", cube_math_type)
    narrowest = as_dtype(got.dtype if dtype is None else dtype)
    stored_as, got, want = got.dtype, widened(got), widened(want)
    if scale is None:
        scale = _typical_size(want)
    relative, absolute = tolerances(narrowest, cube_math_type, reduction_length, scale)
    relative = relative if rtol is None else rtol
    absolute = absolute if atol is None else atol
    with np.errstate(all="ignore"):
        same = (got == want) | ((got != got) & (want != want))
        if got.dtype.kind == want.dtype.kind == "f":  # a result too large for its dtype overflows
            same |= np.isinf(got) & (got == widened(want.astype(stored_as)))
        error = np.abs(got * 1.0 - want * 1.0)
        allowed = absolute + relative * np.abs(want * 1.0)
        wrong = ~(same | (np.isfinite(error) & (error <= allowed) & (allowed > 0)))
        if not wrong.any():
            return
        excess = np.where(allowed > 0, error / allowed, error)
        excess = np.where(wrong, np.nan_to_num(excess, nan=np.inf), -1.0)
    worst = tuple(int(i) for i in np.unravel_index(np.argmax(excess), excess.shape))
    gap = f"it is off by {error[worst]:.3g} where {allowed[worst]:.3g} is allowed"
    raise AssertionError(
        f"{name}: {np.count_nonzero(wrong)} of {wrong.size} elements are not close. "
        f"The worst is at {worst}: got {got[worst].item()!r}, expected {want[worst].item()!r}; "
        f"{gap if np.isfinite(error[worst]) else 'NaN and infinities must match'} "
        f"({narrowest}, cube_math_type {cube_math_type}, reduction_length {reduction_length})"
    )


def _typical_size(values: Array) -> float:
    sizes = np.abs(values * 1.0).reshape(-1)
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return float(np.median(sizes)) if sizes.size else 0.0


def _as_array(value: Any) -> Array:
    if not hasattr(value, "detach"):
        return np.asarray(value)
    on_host = value.detach().cpu().resolve_conj().resolve_neg()
    if as_dtype(on_host.dtype) is dt.BFLOAT16:  # torch has no NumPy form of it
        return np.asarray(on_host.float().numpy()).astype(dt.BFLOAT16.numpy)
    return np.asarray(on_host.numpy())
