"""Tensors made from numbers alone: ranges, evenly spaced values and the identity."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import not_null, require_result, require_scalar_dtype, scalar_as
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.registry import operator

_RANGE_DTYPES = (*dt.ALL_FLOATS, *dt.INDEXES)
_EYE_DTYPES = (*dt.BASIC, dt.BOOL)


def _range_output(start: ScalarArg, end: ScalarArg, step: ScalarArg, *, closed: bool) -> Output:
    first, last, stride = start.real, end.real, step.real
    has_length = stride and math.isfinite((last - first) / stride)
    checks.require(has_length, f"the range from {start} to {end} by {step} has no length")
    if any(each.dtype.is_floating for each in (start, end, step)):
        steps = (last - first) / stride
        length, dtype = math.floor(steps) + 1 if closed else math.ceil(steps), dt.FLOAT32
    else:
        length = int((last - first) // stride + 1 if closed else -((first - last) // stride))
        dtype = dt.FLOAT32 if closed else dt.INT64
    return Output((max(length, 0),), dtype, dtype_from="caller")


def _arange_rule(chip: Chip, start: ScalarArg, end: ScalarArg, step: ScalarArg) -> Output:
    return _range_output(start, end, step, closed=False)


def _range_rule(chip: Chip, *scalars: ScalarArg | None) -> Output:
    start, end, step = map(not_null, scalars, ("start", "end", "step"))
    return _range_output(start, end, step, closed=True)


def _spaced_rule(chip: Chip, start: object, end: object, steps: int, *base: float) -> Output:
    return Output((max(steps, 0),), dt.FLOAT32, dtype_from="caller")


def _eye_rule(chip: Chip, rows: int, columns: int) -> Output:
    return Output((rows, columns), dt.FLOAT32, dtype_from="caller")


@operator("aclnnArange", _arange_rule, dtypes=_RANGE_DTYPES, checks="main", defaults={"step": 1})
def arange(chip: Chip, start: ScalarArg, end: ScalarArg, step: ScalarArg, out: TensorArg) -> Launch:
    """As in CANN, the length comes from `out`, and `end` is only checked against the step."""
    scalars = (start, end, step)
    require_scalar_dtype(dt.ORDERED, *scalars)
    checks.require_dtype(_RANGE_DTYPES, out)
    wide = dt.INT64 if out.dtype.is_integer else dt.FLOAT64
    compared_in = dt.FLOAT32 if out.dtype in dt.FLOATS else wide
    with np.errstate(all="ignore"):
        first, last, stride = (scalar_as(each, compared_in).item() for each in scalars)
    checks.require(abs(stride) > 0, f"step is {step}; as {compared_in} it must not be zero")
    backwards = first > last if stride > 0 else first < last
    checks.require(not backwards, f"step is {step}, which does not lead from {start} to {end}")

    def kernel() -> Array:
        values = np.arange(out.size, dtype=wide.numpy)
        values *= scalar_as(step, wide)
        values += scalar_as(start, wide)
        return values.reshape(out.shape)

    return NOTHING if out.is_empty else Launch(kernel, (), (out,))


@operator(
    "aclnnRange", _range_rule, dtypes=_RANGE_DTYPES, checks="main", defaults={"end": ..., "step": 1}
)
def closed_range(
    chip: Chip,
    start: ScalarArg | None,
    end: ScalarArg | None,
    step: ScalarArg | None,
    out: TensorArg | None,
) -> Launch:
    start, end, step = not_null(start, "start"), not_null(end, "end"), not_null(step, "step")
    out = not_null(out, "out")
    checks.require(out.rank, "out has no dimensions; it needs one")
    return arange(chip, start, end, step, out)


def _evenly_spaced(start: ScalarArg, end: ScalarArg, steps: int, dtype: DType) -> Array:
    """The ends are rounded to `dtype` first."""
    first, last = (float(round_to(np.array(each.real), dtype)) for each in (start, end))
    if steps == 1:
        return np.array([first])
    stride = (last - first) / (steps - 1)
    # Counting from the nearer end makes both ends exact.
    values, half = np.arange(steps, dtype=np.float64), steps // 2
    values[half:] -= steps - 1
    values *= stride
    values[:half] += first
    values[half:] += last
    return values


@operator("aclnnLinspace", _spaced_rule, dtypes=dt.NUMBERS, checks="all", defaults={"end": ...})
def linspace(
    chip: Chip, start: ScalarArg | None, end: ScalarArg | None, steps: int, out: TensorArg | None
) -> Launch:
    start, end, out = not_null(start, "start"), not_null(end, "end"), not_null(out, "out")
    require_scalar_dtype(dt.ALL_ORDERED, start, end)
    checks.require_dtype(dt.NUMBERS, out)
    checks.require(out.size == steps, f"steps is {steps}, but out has {out.size} elements")
    if not steps:
        return NOTHING
    dtype = dt.FLOAT32 if out.dtype is dt.INT64 and steps > 1 else out.dtype
    return Launch(lambda: _evenly_spaced(start, end, steps, dtype).reshape(out.shape), (), (out,))


@operator(
    "aclnnLogSpace",
    _spaced_rule,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"end": ..., "base": 10.0},
)
def logspace(
    chip: Chip,
    start: ScalarArg | None,
    end: ScalarArg | None,
    steps: int,
    base: float,
    out: TensorArg | None,
) -> Launch:
    start, end, out = not_null(start, "start"), not_null(end, "end"), not_null(out, "result")
    checks.require_dtype(dt.FLOATS, out)
    checks.require(steps >= 0, f"steps is {steps}; it cannot be negative")
    if not steps:
        return NOTHING
    require_result((steps,), out, status=checks.LATE)
    mixed = {start.dtype, end.dtype} == {dt.FLOAT16, dt.BFLOAT16}
    dtype = dt.FLOAT32 if mixed else out.dtype

    def kernel() -> Array:
        exponents = round_to(_evenly_spaced(start, end, steps, dtype), dtype)
        return np.reshape(np.power(round_to(np.array(base), dtype), exponents), out.shape)

    return Launch(kernel, (), (out,))


@operator(
    "aclnnEye", _eye_rule, dtypes=_EYE_DTYPES, checks="all", defaults={"m": lambda rows: rows}
)
def eye(chip: Chip, rows: int, columns: int, out: TensorArg) -> Launch:
    checks.require_dtype(_EYE_DTYPES, out)
    checks.require_shape(_eye_rule(chip, rows, columns).shape, out)
    if out.is_empty:
        return NOTHING
    return Launch(lambda: np.eye(rows, columns, dtype=np.bool_), (), (out,))
