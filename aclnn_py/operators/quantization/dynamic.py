"""Quantisation with scales that follow from the data."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.quantization import codes

_MODES = ("pertoken", "pertensor", "perchannel")
_DEFAULTS = {"dstType": dt.INT8.code}
_NEWER_DEFAULTS = {**_DEFAULTS, "isSymmetrical": True, "quantMode": "pertoken"}
_ONLY_950 = PerChip((), dt.HALVES)
_SMALLEST_RANGE_SCALE = np.float32(1e-12)


def symmetric(
    values: Array, largest: float, axes: int | Shape = -1, *, divides: bool = False
) -> tuple[Array, Array]:
    """The values scaled to a peak of `largest`, and the scale that undoes it.

    The 910B multiplies by the scale's inverse, and the 950 `divides` by the scale.
    """
    peak = np.abs(values).max(axes, keepdims=True)
    if divides:
        scale = peak * np.float32(1 / largest)
        return values / scale, scale
    factor = np.float32(largest) / peak
    return values * factor, 1 / factor


def asymmetric(
    values: Array, dtype: DType, largest: float, axes: int | Shape = -1
) -> tuple[Array, Array, Array]:
    """The values spread over the dtype's whole range, the scale and the offset."""
    high, low = values.max(axes, keepdims=True), values.min(axes, keepdims=True)
    span = np.float32(2 * largest + dtype.is_integer)
    scale = np.maximum((high - low) / span, _SMALLEST_RANGE_SCALE)
    offset = np.float32(largest) - high / scale
    return values / scale + offset, scale, offset


def rows_of_groups(table: Array, ends: Array, rows: int) -> Array:
    """For each row, its group's entry of the table. `ends` are the groups' running totals."""
    return np.asarray(table.take(np.searchsorted(ends, np.arange(rows), "right"), 0, mode="clip"))


def _outputs(
    chip: Chip,
    x: TensorArg,
    smooth: TensorArg | None,
    groups: TensorArg | None = None,
    code: int = dt.INT8.code,
    is_symmetric: bool = True,
    mode: str = "pertoken",
    largest: float = 0,
) -> tuple[Output, Output, Output | None]:
    by_mode = {"pertensor": (1,), "perchannel": (*x.shape[:-2], *x.shape[-1:])}
    scale = Output(by_mode.get(mode, x.shape[:-1]), dt.FLOAT32)
    return codes.quantized(x, dt.dtype_from_code(code)), scale, None if is_symmetric else scale


def _symmetric_outputs(chip: Chip, x: TensorArg, smooth: TensorArg | None) -> tuple[Output, Output]:
    return _outputs(chip, x, smooth)[:2]


@operator("aclnnDynamicQuant", _symmetric_outputs, out=2, dtypes=dt.HALVES, checks="all")
def dynamic_quant(
    chip: Chip, x: TensorArg, smooth: TensorArg | None, y: TensorArg, scale: TensorArg
) -> Launch:
    return _plan(chip, x, smooth, None, "pertoken", 0, y, scale, None)


@operator(
    "aclnnDynamicQuantV2", _outputs, out=3, dtypes=dt.HALVES, checks="all", defaults=_DEFAULTS
)
def dynamic_quant_v2(
    chip: Chip,
    x: TensorArg,
    smooth: TensorArg | None,
    groups: TensorArg | None,
    code: int,
    y: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
) -> Launch:
    return _plan(chip, x, smooth, groups, "pertoken", 0, y, scale, offset)


@operator(
    "aclnnDynamicQuantV3", _outputs, out=3, dtypes=_ONLY_950, checks="all", defaults=_NEWER_DEFAULTS
)
def dynamic_quant_v3(
    chip: Chip,
    x: TensorArg,
    smooth: TensorArg | None,
    groups: TensorArg | None,
    code: int,
    is_symmetric: bool,
    mode: str,
    y: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
) -> Launch:
    return dynamic_quant_v4(chip, x, smooth, groups, code, is_symmetric, mode, 0, y, scale, offset)


@operator(
    "aclnnDynamicQuantV4",
    _outputs,
    out=3,
    dtypes=_ONLY_950,
    checks="all",
    defaults={**_NEWER_DEFAULTS, "dstTypeMax": 0.0},
)
def dynamic_quant_v4(
    chip: Chip,
    x: TensorArg,
    smooth: TensorArg | None,
    groups: TensorArg | None,
    code: int,
    is_symmetric: bool,
    mode: str,
    largest: float,
    y: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
) -> Launch:
    message = "only the 950 has this form; the 910B quantises by token, with aclnnDynamicQuantV2"
    checks.require(chip.is_950, message, Status.INNER)
    checks.require(
        is_symmetric == (offset is None), "offsetOut must be NULL exactly if isSymmetrical is true"
    )
    checks.require(mode in _MODES, f"quantMode is {mode!r}; it must be {checks.one_of(_MODES)}")
    checks.require(mode != "perchannel" or groups is None, "perchannel takes no groupIndex")
    launch = _plan(chip, x, smooth, groups, mode, largest, y, scale, offset)
    limit = codes.LARGEST[dt.HIFLOAT8]
    if launch is not NOTHING and (largest < 0 or largest > limit):
        return refused_in_phase_two(Refusal(f"dstTypeMax is {largest}; it must be in 0..{limit}"))
    return launch


def _plan(
    chip: Chip,
    x: TensorArg,
    smooth: TensorArg | None,
    groups: TensorArg | None,
    mode: str,
    largest: float,
    y: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
) -> Launch:
    checks.require_dtype(dt.HALVES, x)
    checks.require_same_dtype(x, smooth)
    checks.require_dtype(dtypes_on(chip, codes.TARGETS), y)
    checks.require_rank(range(2, checks.MAX_RANK + 1), x)
    by_channel = mode == "perchannel"
    if smooth is None or groups is None:
        groups = None
        checks.require_shape((x.shape[-2 if by_channel else -1],), smooth)
    else:
        checks.require_dtype(dt.INDEXES, groups)
        checks.require_rank([1], groups)
        message = f"{smooth.name} is {smooth.shape} and x is {x.shape}; their last axes must match"
        checks.require(smooth.shape[-1:] == x.shape[-1:], message, checks.LATE)
    codes.check_output(x, y)
    checks.require_output(_outputs(chip, x, smooth, mode=mode)[1], scale, offset)
    if x.is_empty:
        return NOTHING
    dtype = codes.element_dtype(y.dtype)
    if not (dtype is dt.HIFLOAT8 and largest):
        largest = codes.LARGEST[dtype]
    axes = tuple(range(x.rank)) if mode == "pertensor" else -2 if by_channel else -1

    def kernel(values: Array, factors: Array | None, ends: Array | None) -> tuple[Any, ...]:
        values = widen(values)
        if factors is not None:
            if ends is not None:
                table = factors.reshape(-1, x.shape[-1])
                factors = rows_of_groups(table, ends, x.size // x.shape[-1]).reshape(x.shape)
            values = values * widen(factors[:, None] if by_channel else factors)
        found: tuple[Array, ...]
        if offset is None:
            found = symmetric(values, largest, axes, divides=chip.is_950)
        else:
            found = asymmetric(values, dtype, largest, axes)
        return codes.encode_for(y, found[0]), *(each.reshape(scale.shape) for each in found[1:])

    return decoding(
        Launch(kernel, [x, smooth, groups], [y, scale, offset] if offset else [y, scale])
    )
