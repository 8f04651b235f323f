"""Quantisation with scales that the caller gives, and its inverse."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape, broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding, unpacked
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.dynamic import rows_of_groups

_WHOLE_RESULTS = (dt.INT8, dt.UINT8, dt.INT32)
_QUANTIZED = PerChip(_WHOLE_RESULTS, (*_WHOLE_RESULTS, *dt.FLOAT8S))
_ZERO_POINTS = PerChip((*_WHOLE_RESULTS, dt.BFLOAT16), (*_WHOLE_RESULTS, dt.BFLOAT16, dt.FLOAT32))
_DEFAULTS = {"sqrtMode": False, "roundMode": "round", "dstType": dt.INT8.code}


def along(vector: Array, axis: int, rank: int) -> Array:
    """One value, or one for each position along an axis, in float32 and ready to broadcast."""
    trailing = rank - 1 - axis % rank if vector.size > 1 else -1
    return cast(vector, dt.FLOAT32).reshape((-1, *[1] * trailing) if trailing >= 0 else ())


def _quantize_rule(
    chip: Chip, x: TensorArg, scales: TensorArg, zeros: TensorArg | None, dtype: DType, axis: int
) -> Output:
    return like(x, dtype)


@operator(
    "aclnnQuantize",
    _quantize_rule,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"dtype": dt.INT8, "axis": 1},
)
def quantize(
    chip: Chip,
    x: TensorArg,
    scales: TensorArg,
    zeros: TensorArg | None,
    dtype: DType,
    axis: int,
    out: TensorArg,
) -> Launch:
    checks.require_max_rank(x)
    checks.require_output(_quantize_rule(chip, x, scales, zeros, dtype, axis), out)
    checks.require_rank([1], scales)
    checks.require_same_shape(scales, zeros)
    if scales.size != 1:
        checks.require_shape(x.shape[checks.axis_of(x, axis, "axis") :][:1], scales)
    checks.require_dtype(dt.FLOATS, x, scales)
    checks.require_dtype(dtypes_on(chip, _ZERO_POINTS), zeros)
    checks.require_dtype(dtypes_on(chip, _QUANTIZED), out)
    if dt.BFLOAT16 in (scales.dtype, zeros and zeros.dtype):
        checks.require_same_dtype(x, scales, zeros)
    checks.require_plain_format(x, scales, zeros, out)
    if x.is_empty:
        return NOTHING

    def fill(block: Array, values: Array, steps: Array, origins: Array | None = None) -> None:
        scaled = widen(values) / steps
        block[...] = codes.encode(scaled if origins is None else scaled + origins, dtype)

    def kernel(values: Array, steps: Array, origins: Array | None, result: Array) -> None:
        factors = [along(each, axis, x.rank) for each in (steps, origins) if each is not None]
        fill_in_blocks(fill, result, values, *factors)

    return Launch(kernel, [x, scales, zeros], [out], fills_outputs=True)


def _ascend_quant_rule(
    chip: Chip,
    x: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    squares: bool,
    rounding: str,
    code: int,
    axis: int = -1,
) -> Output:
    return codes.quantized(x, dt.dtype_from_code(code))


@operator(
    "aclnnAscendQuant",
    _ascend_quant_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_DEFAULTS,
    unlisted_on="950",
)
def ascend_quant(
    chip: Chip,
    x: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    squares: bool,
    rounding: str | None,
    code: int,
    y: TensorArg,
) -> Launch:
    checks.require_dtype(codes.WHOLE_CODES, y)
    return ascend_quant_v3(chip, x, scale, offset, squares, rounding, code, -1, y)


@operator(
    "aclnnAscendQuantV3",
    _ascend_quant_rule,
    dtypes=dt.FLOATS,
    checks="all",
    note="no hybrid rounding",
    defaults={**_DEFAULTS, "axis": -1},
)
def ascend_quant_v3(
    chip: Chip,
    x: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    squares: bool,
    rounding: str | None,
    code: int,
    axis: int,
    y: TensorArg,
) -> Launch:
    checks.require_rank(range(1, checks.MAX_RANK + 1), x)
    checks.require_dtype(dt.FLOATS, x, scale)
    checks.require_same_dtype(None if x.dtype is dt.FLOAT32 else x, scale, offset)
    checks.require_dtype(dtypes_on(chip, codes.TARGETS), y)
    codes.require_dst_type(code, y)
    axis = checks.axis_of(x, axis, "axis")
    checks.require(axis >= x.rank - 2, f"axis is {axis}; it must be one of x's last two")
    codes.check_output(x, y)
    checks.require_same_shape(scale, offset)
    checks.require_rank(sorted({1, x.rank}), scale)
    length = scale.shape[axis if scale.rank > 1 else 0]
    if length != scale.size or length not in (1, x.shape[axis]):
        raise Refusal(
            f"scale is {scale.shape} and x is {x.shape}; it must hold one value, or one for each "
            f"position along axis {axis}"
        )
    if (rounding, y.dtype) == ("hybrid", dt.HIFLOAT8):
        raise not_emulated('the roundMode "hybrid"')
    modes = ["round"] if y.dtype.is_floating else list(codes.ROUNDINGS)
    message = f"roundMode is {rounding!r}; for {y.dtype} it must be {checks.one_of(modes)}"
    checks.require(rounding in modes, message)
    if x.is_empty:
        return NOTHING

    def kernel(values: Array, factors: Array, shifts: Array | None) -> Array:
        factors = along(factors, axis, x.rank)
        scaled = widen(values) * factors
        if squares:
            scaled *= factors
        if shifts is not None:
            scaled += along(shifts, axis, x.rank)
        return codes.encode_for(y, scaled, str(rounding))

    return decoding(Launch(kernel, [x, scale, offset], [y]))


def _group_quant_rule(
    chip: Chip, x: TensorArg, scale: TensorArg, ends: TensorArg, offset: TensorArg | None, code: int
) -> Output:
    return codes.quantized(x, dt.dtype_from_code(code))


@operator(
    "aclnnGroupQuant",
    _group_quant_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"dstType": dt.INT8.code},
    unlisted_on="950",
)
def group_quant(
    chip: Chip,
    x: TensorArg,
    scale: TensorArg,
    ends: TensorArg,
    offset: TensorArg | None,
    code: int,
    y: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, x, scale)
    checks.require_same_dtype(scale, offset)
    checks.require_dtype(dt.INDEXES, ends)
    checks.require_dtype(codes.WHOLE_CODES, y)
    codes.require_dst_type(code, y)
    checks.require_rank([2], x)
    checks.require(ends.rank == 1 and ends.size, f"groupIndex is {ends.shape}; it must list groups")
    checks.require_shape((ends.size, x.shape[1]), scale)
    checks.require(offset is None or offset.shape in ((), (1,)), "offset must hold one value")
    codes.check_output(x, y)
    if x.is_empty:
        return NOTHING

    def kernel(values: Array, table: Array, totals: Array, shift: Array | None) -> Array:
        scaled = widen(values) * rows_of_groups(widen(table), totals, len(values))
        return codes.encode_for(y, scaled if shift is None else scaled + widen(shift))

    return decoding(Launch(kernel, [x, scale, ends, offset], [y]))


def _anti_quant_rule(
    chip: Chip, x: TensorArg, scale: TensorArg, offset: TensorArg | None, code: int, squares: bool
) -> Output:
    shape = (*x.shape[:-1], 8 * math.prod(x.shape[-1:])) if x.dtype is dt.INT32 else x.shape
    return Output(shape, dt.dtype_from_code(code))


@operator(
    "aclnnAscendAntiQuant",
    _anti_quant_rule,
    dtypes=codes.TARGETS,
    checks="main",
    defaults={"dstType": dt.FLOAT16.code, "sqrtMode": False},
)
def ascend_anti_quant(
    chip: Chip,
    x: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    code: int,
    squares: bool,
    y: TensorArg,
) -> Launch:
    checks.require_dtype(dtypes_on(chip, codes.TARGETS), x)
    checks.require_dtype(dt.HALVES, y)
    checks.require_dtype([dt.FLOAT32] if x.dtype.is_floating else [dt.FLOAT32, dt.BFLOAT16], scale)
    checks.require_same_dtype(scale, offset)
    codes.require_dst_type(code, y)
    checks.require(not (squares and x.dtype.is_floating), f"x is {x.dtype}; sqrtMode must be false")
    checks.require_shape(_anti_quant_rule(chip, x, scale, offset, code, squares).shape, y)
    if x.dtype is dt.INT4:
        codes.check_output(y, x)
        checks.require(x.is_contiguous, f"x has strides {x.strides}; int4 must be contiguous")
    checks.require_max_rank(x)
    checks.require_same_shape(scale, offset)
    scale_shape = _anti_quant_scale_shape(chip, scale, y)
    if x.is_empty:
        return NOTHING

    def kernel(stored: Array, factors: Array, shifts: Array | None) -> Array:
        if x.dtype is dt.INT32:
            stored = unpacked(np.ascontiguousarray(stored).view(np.uint8))
        values, factors = codes.decode(stored, x.dtype), widen(factors).reshape(scale_shape)
        if shifts is not None:
            values = values + widen(shifts).reshape(scale_shape)
        return np.asarray(values * factors * factors if squares else values * factors)

    return decoding(Launch(kernel, [x, scale, offset], [y]))


def _anti_quant_scale_shape(chip: Chip, scale: TensorArg, y: TensorArg) -> Shape:
    """How the scale broadcasts. Only the 950 also takes one for each row."""
    checks.require_rank(range(1, checks.MAX_RANK + 1) if chip.is_950 else [1], scale)
    checks.require(y.rank or not chip.is_950, "x is 0-d; it needs an axis")
    if scale.size == 1:
        return ()
    ways = [scale.shape, (*scale.shape, 1)] if chip.is_950 and scale.rank == 1 else [scale.shape]
    for shape in ways:
        if broadcast_shapes(shape, y.shape) == y.shape and scale.size in shape[-2:]:
            return shape
    raise Refusal(
        f"scale is {scale.shape} and y is {y.shape}; it must hold one value, or one for each column"
    )
