"""Compares a result with a more precise reference."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array, DTypeLike, as_dtype
from aclnn_py.abi.specs import as_int
from aclnn_py.operators.kit.sampling.tolerances import tolerances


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
