"""SwiGLU between a dequantisation and a quantisation, with factors for each group of rows."""

from __future__ import annotations

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.elementwise.activations import silu
from aclnn_py.operators.elementwise.special import sigmoid
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.signatures import declare
from aclnn_py.operators.kit.storage import decoding, viewed
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.dynamic import rows_of_groups, symmetric

_INPUTS = (*dt.HALVES, dt.INT32)
_RESULTS = PerChip([dt.INT8], (dt.INT8, *dt.FLOAT8S, *dt.FLOAT4S))
_LONGEST_GROUPED_ROW, _LONGEST_ROW = 7232, 8192


class _Gate(NamedTuple):
    """Mode 0 is plain. 1 and 2 clamp first, on interleaved and on split halves; 3 clamps last."""

    is_left: bool
    mode: int = 0
    limit: float = 0
    alpha: float = 0
    bias: float = 0

    def __call__(self, rows: Array) -> Array:
        gate, up = (rows[:, ::2], rows[:, 1::2]) if self.mode == 1 else np.split(rows, 2, axis=1)
        if not self.is_left and self.mode != 1:
            gate, up = up, gate
        if not self.mode:
            return np.asarray(silu(gate) * up)
        limit = np.float32(self.limit)
        up = np.clip(up, -limit, limit)
        if self.mode == 3:
            return np.asarray(np.minimum(silu(gate), limit) * up)
        gate = np.minimum(gate, limit)
        return np.asarray(
            gate * sigmoid(np.float32(self.alpha) * gate) * (up + np.float32(self.bias))
        )


def _outputs(x: TensorArg, code: int) -> tuple[Output, Output]:
    half = (*x.shape[:-1], math.prod(x.shape[-1:]) // 2)
    return Output(half, dt.dtype_from_code(code)), Output(x.shape[:-1], dt.FLOAT32)


def _check_halves(x: TensorArg, mode: str | None, y: TensorArg, scale: TensorArg) -> bool:
    """Whether the quantisation is dynamic."""
    checks.require_rank(range(2, checks.MAX_RANK + 1), x, status=TILING)
    step = 4 if y.dtype.bits == 4 else 2
    message = f"x is {x.shape}; for {y.dtype} its last axis must be a multiple of {step}"
    checks.require(x.shape[-1] % step == 0, message, TILING)
    wanted, per_row = _outputs(x, y.dtype.code)
    checks.require_shape(wanted.shape, y, status=TILING)
    checks.require_output(per_row, scale, status=TILING)
    message = f"quantMode is {mode!r}; it must be 'static' or 'dynamic'"
    checks.require(mode in (None, "static", "dynamic"), message, TILING)
    return mode == "dynamic"


def _table_shapes(groups: TensorArg | None, width: int, *, scalars: bool = False) -> list[Shape]:
    count = groups.shape[0] if groups else 1
    return [(count, width), *[(width,)] * (count == 1), *[(count,), (count, 1)] * scalars]


def _for_rows(table: Array, ends: Array | None, rows: int) -> Array:
    table = widen(table).reshape(1 if ends is None else len(ends), -1)
    return table if ends is None else rows_of_groups(table, ends, rows)


class _Operands(NamedTuple):
    x: TensorArg
    weight_scale: TensorArg | None
    activation_scale: TensorArg | None
    bias: TensorArg | None
    quant_scale: TensorArg | None
    quant_offset: TensorArg | None
    group_index: TensorArg | None


class _Settings(NamedTuple):
    activate_left: bool = False
    quant_mode: str | None = None
    dst_type: int = dt.INT8.code
    round_mode: str | None = None
    activate_dim: int = -1
    swiglu_mode: int = 0
    clamp_limit: float = 7.0
    glu_alpha: float = 1.702
    glu_bias: float = 1.0


class _Outputs(NamedTuple):
    y_out: TensorArg
    scale_out: TensorArg


def _dequant_rule(chip: Chip, operands: _Operands, settings: _Settings) -> dict[str, Output]:
    y, scale = _outputs(operands.x, settings.dst_type)
    return {"y_out": y, "scale_out": scale.filled_if(settings.quant_mode == "dynamic")}


def _gate_of(chip: Chip, x: TensorArg, settings: _Settings) -> _Gate:
    dim, variant, limit = settings.activate_dim, settings.swiglu_mode, settings.clamp_limit
    if dim not in (-1, x.rank - 1):
        checks.require(chip.is_950, f"activateDim is {dim}; the 910B takes only -1", TILING)
        raise not_emulated("an activateDim other than the last")
    if not 0 <= variant <= 3 or (variant and not 0 < limit < math.inf):
        raise Refusal(
            f"swigluMode is {variant} and clampLimit {limit}; the mode must be 0 to 3, and from 1 "
            "on the limit positive and finite",
            TILING,
        )
    if variant == 1 and not settings.activate_left:
        chip_may_differ("the vendor's page allows swigluMode 1 only with an activateLeft of true")
    return _Gate(settings.activate_left, variant, limit, settings.glu_alpha, settings.glu_bias)


def _dequant(
    results: DTypes, chip: Chip, reads: _Operands, settings: _Settings, outputs: _Outputs
) -> Launch:
    x, weight_scale, token_scale, bias, smooth, offset, groups = reads
    (y, scale), mode = outputs, settings.quant_mode
    checks.require_dtype(dtypes_on(chip, results), y)
    codes.require_dst_type(settings.dst_type, y, TILING)
    gate = _gate_of(chip, x, settings)
    rounding = codes.rounding_for(y.dtype, settings.round_mode, "round", "floor", "ceil", "trunc")
    checks.require_dtype(_INPUTS, x)
    checks.require_dtype([dt.FLOAT32], weight_scale, token_scale, smooth, offset)
    checks.require_dtype((*dt.FLOATS, dt.INT32), bias)
    checks.require_dtype([dt.INT64], groups)
    is_dynamic, width = _check_halves(x, mode, y, scale), x.shape[-1]
    if not (weight_scale if x.dtype is dt.INT32 else not (weight_scale or token_scale or bias)):
        raise Refusal(
            f"x is {x.dtype}; int32 needs a weightScale, and floats take no weightScale, "
            "activationScale or bias",
            TILING,
        )
    if groups is not None:
        _check_groups(chip, x, groups)
    checks.require_shape_among(_table_shapes(groups, width), weight_scale, bias, status=TILING)
    checks.require_shape_among([scale.shape, (*scale.shape, 1)], token_scale, status=TILING)
    checks.require_shape_among(
        _table_shapes(groups, width // 2, scalars=True), smooth, offset, status=TILING
    )
    checks.require(not (is_dynamic and offset), "dynamic quantisation takes no quantOffset", TILING)
    if x.is_empty:
        return NOTHING

    def kernel(
        rows: Array,
        by_column: Any,
        by_token: Any,
        addend: Any,
        factors: Any,
        shifts: Any,
        counts: Any,
    ) -> tuple[Array, Any]:
        rows = rows.reshape(-1, width)
        ends = None if counts is None else np.cumsum(counts)
        spread = functools.partial(_for_rows, ends=ends, rows=len(rows))
        if addend is not None and addend.dtype == np.int32:
            rows, addend = rows + spread(addend), None
        rows = cast(rows, dt.FLOAT32)
        if by_column is not None:
            rows = rows * spread(by_column)
        if by_token is not None:
            rows *= by_token.reshape(-1, 1)
        rows, found = gate(rows if addend is None else rows + spread(addend)), None
        if factors is not None:
            rows = rows * spread(factors) if is_dynamic else rows / spread(factors)
        if is_dynamic:
            rows, found = symmetric(rows, codes.LARGEST[y.dtype], divides=True)
            found = found.reshape(scale.shape)
        elif shifts is not None:
            rows += spread(shifts)
        return codes.encode(rows, y.dtype, rounding).reshape(y.shape), found

    return decoding(Launch(kernel, reads, [y, scale if is_dynamic else None]))


def _declare(name: str, results: DTypes, note: str = "") -> None:
    plan = functools.partial(_dequant, results)
    declare(name, (_Operands, _Settings, _Outputs), _dequant_rule, plan, _INPUTS, "page", note=note)


_declare("aclnnDequantSwigluQuant", [dt.INT8])
_declare("aclnnDequantSwigluQuantV2", _RESULTS, "only along the last axis")


def _check_groups(chip: Chip, x: TensorArg, groups: TensorArg) -> None:
    if chip.is_950 and groups.rank == 2:
        raise not_emulated("a groupIndex of pairs")
    message = f"groupIndex is {groups.shape}; it must list at least one group"
    checks.require(groups.rank == 1 and groups.size, message, TILING)
    fits = x.rank == 2 and x.shape[1] % 64 == 0 and x.shape[1] <= _LONGEST_GROUPED_ROW
    if not chip.is_950 and (not fits or x.dtype is dt.FLOAT16):
        raise Refusal(
            f"x is {x}; in groups the 910B takes a matrix of int32 or bfloat16, whose rows are a "
            f"multiple of 64 up to {_LONGEST_GROUPED_ROW}",
            TILING,
        )


def _swiglu_quant_rule(chip: Chip, x: TensorArg, *others: Any) -> tuple[Output, Output]:
    y, scale = _outputs(x, others[-1])
    return y, scale.filled_if(others[4] == "dynamic")


@operator(
    "aclnnSwiGluQuantV2",
    _swiglu_quant_rule,
    out=2,
    dtypes=dt.FLOATS,
    checks="page",
    defaults={"activateLeft": False, "groupListType": 0, "dstType": dt.INT8.code},
)
def swiglu_quant_v2(
    chip: Chip,
    x: TensorArg,
    smooth: TensorArg | None,
    offset: TensorArg | None,
    groups: TensorArg | None,
    is_left: bool,
    mode: str | None,
    are_counts: int,
    code: int,
    y: TensorArg,
    scale: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_dtype([dt.FLOAT32], smooth, offset)
    checks.require_dtype([dt.INT32], groups)
    checks.require_dtype((dt.INT8, dt.INT4), y)
    # torch_npu passes int4 as half as many int8.
    if code == dt.INT4.code and y.dtype is dt.INT8 and y.rank and y.is_contiguous:
        y = viewed(y, (*y.shape[:-1], 2 * y.shape[-1]), dt.INT4)
    codes.require_dst_type(code, y, TILING)
    is_dynamic, width = _check_halves(x, mode, y, scale), x.shape[-1]
    checks.require(
        width <= _LONGEST_ROW, f"x is {x.shape}; a row may have {_LONGEST_ROW} elements", TILING
    )
    checks.require(
        are_counts in (0, 1), f"groupListType is {are_counts}; it must be 0 or 1", TILING
    )
    if groups is not None and (groups.rank != 1 or not 0 < groups.size <= scale.size):
        raise Refusal(
            f"groupIndex is {groups.shape}; it must list 1 to {scale.size} groups", TILING
        )
    checks.require_shape_among(
        _table_shapes(groups, width // 2, scalars=True), smooth, status=TILING
    )
    checks.require_same_shape(smooth, None if is_dynamic else offset, status=TILING)
    checks.require(
        is_dynamic or (smooth and offset),
        "static quantisation needs smoothScales and offsets",
        TILING,
    )
    if x.is_empty:
        return NOTHING

    def kernel(rows: Array, factors: Any, shifts: Any, index: Any) -> tuple[Array, Any]:
        rows, found = _Gate(is_left)(widen(rows).reshape(-1, width)), None
        ends = np.cumsum(index) if are_counts and index is not None else index
        if factors is not None:
            rows *= _for_rows(factors, ends, len(rows))
        if is_dynamic:  # unlike its kin, this one gives the factor and not its inverse
            found = np.float32(codes.LARGEST[y.dtype]) / np.abs(rows).max(axis=1)
            rows, found = rows * found[:, None], found.reshape(scale.shape)
        else:
            rows += _for_rows(shifts, ends, len(rows))
        return codes.encode(rows, y.dtype).reshape(y.shape), found

    return decoding(Launch(kernel, [x, smooth, offset, groups], [y, scale if is_dynamic else None]))
