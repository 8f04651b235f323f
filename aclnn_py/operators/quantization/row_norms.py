"""The RMS norm of each row, quantised with given factors or to an MX format."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import LATE
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.normalization.last_axes import mean_of_product
from aclnn_py.operators.normalization.shared import reciprocal_std
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.blocks import MX_RESULTS, check_algorithm, mx_rule, to_mx

_DTYPES = PerChip(dt.HALVES, dt.FLOATS)
_MX_DTYPES = PerChip((), dt.HALVES)
_MX_DEFAULTS = {"epsilon": 1e-6, "scaleAlg": 0, "dstType": dt.FLOAT4_E2M1.code, "outputRstd": False}
_BLOCK = 32


def _normed(x: Array, gamma: Array, beta: Array | None, epsilon: float) -> tuple[Array, Array]:
    rstd = reciprocal_std(mean_of_product(x, x, 1), epsilon)
    normed = x * rstd * widen(gamma).ravel()
    return normed if beta is None else normed + widen(beta).ravel(), rstd


def _rule(chip: Chip, x: TensorArg, *others: Any) -> tuple[Output]:
    return (like(x, dt.INT8),)


def _offset_dtypes(chip: Chip, x: DType, scale: DType) -> list[DType]:
    if not chip.is_950:
        return [dt.INT8]
    return [x] if x is dt.FLOAT32 else [scale, dt.INT8 if scale is x else dt.INT32]


@operator("aclnnRmsNormQuant", _rule, dtypes=_DTYPES, checks="main", defaults={"epsilon": 1e-6})
def rms_norm_quant(
    chip: Chip,
    x: TensorArg,
    gamma: TensorArg,
    beta: TensorArg,
    scale: TensorArg,
    offset: TensorArg,
    epsilon: float,
    y: TensorArg,
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _DTYPES), x)
    checks.require_same_dtype(x, gamma, beta)
    checks.require_dtype(dtypes_on(chip, codes.TARGETS), y)
    checks.require_dtype((x.dtype, dt.FLOAT32) if chip.is_950 else [x.dtype], scale)
    checks.require_dtype(_offset_dtypes(chip, x.dtype, scale.dtype), offset)
    checks.require_rank(range(1, checks.MAX_RANK + 1), x)
    row = x.shape[-1:]
    checks.require_shape_among([row, (1, *row)], gamma, beta)
    codes.check_output(x, y)
    checks.require_same_shape(scale, offset)
    checks.require_shape_among([(1,), row], scale)
    if x.is_empty:
        return NOTHING
    count = scale.shape[0] if chip.is_950 else 1
    if count < scale.shape[0]:
        chip_may_differ(f"scale is {scale.shape}; the 910B's kernel reads only the first element")

    def kernel(values: Array, weight: Array, shift: Array, step: Array, zero: Array) -> Array:
        normed, _ = _normed(widen(values), weight, shift, epsilon)
        step = widen(step[:count])
        scaled = normed / step if chip.is_950 else normed * (1 / step)
        return codes.encode_for(y, scaled + cast(zero[:count], dt.FLOAT32))

    return decoding(Launch(kernel, [x, gamma, beta, scale, offset], [y]))


def _mx_rule(chip: Chip, x: TensorArg, *others: Any) -> tuple[Output, ...]:
    *_, rounding, code, gives_rstd = others
    rstd = Output((*x.shape[:-1], 1), dt.FLOAT32).filled_if(gives_rstd)
    return *mx_rule(chip, x, -1, rounding, code, _BLOCK), rstd


def _add_mx_rule(chip: Chip, x1: TensorArg, *others: Any) -> tuple[Output, ...]:
    y, scale, rstd = _mx_rule(chip, x1, *others)
    return y, like(x1), scale, rstd


@operator(
    "aclnnRmsNormDynamicMxQuant",
    _mx_rule,
    out=3,
    dtypes=_MX_DTYPES,
    checks="page",
    defaults=_MX_DEFAULTS,
)
def rms_norm_mx(
    chip: Chip,
    x: TensorArg,
    gamma: TensorArg,
    beta: TensorArg | None,
    epsilon: float,
    algorithm: int,
    rounding: str | None,
    code: int,
    gives_rstd: bool,
    y: TensorArg,
    scale: TensorArg,
    rstd: TensorArg | None,
) -> Launch:
    options = epsilon, algorithm, rounding, code, gives_rstd
    return add_rms_norm_mx(chip, x, None, gamma, beta, *options, y, None, scale, rstd)


@operator(
    "aclnnAddRmsNormDynamicMxQuant",
    _add_mx_rule,
    out=4,
    dtypes=_MX_DTYPES,
    checks="page",
    defaults=_MX_DEFAULTS,
    nullable=[at in (3, 6, 12) for at in range(13)],
)
def add_rms_norm_mx(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg | None,
    gamma: TensorArg,
    beta: TensorArg | None,
    epsilon: float,
    algorithm: int,
    rounding: str | None,
    code: int,
    gives_rstd: bool,
    y: TensorArg,
    total: TensorArg | None,
    scale: TensorArg,
    rstd: TensorArg | None,
) -> Launch:
    checks.require_dtype(
        dtypes_on(chip, _MX_DTYPES), x1, status=LATE if chip.is_950 else checks.INVALID
    )
    checks.require_rank(range(1, checks.MAX_RANK), x1, status=LATE)
    checks.require(rstd or not gives_rstd, "rstdOut is NULL", checks.NULL)
    rstd = rstd if gives_rstd else None
    checks.require_dtype(MX_RESULTS, y, status=LATE)
    codes.require_dst_type(code, y, LATE)
    check_algorithm(y.dtype, algorithm, LATE)
    mode = codes.rounding_for(y.dtype, rounding, "floor", "round", status=LATE)
    _, scales, per_row = _mx_rule(chip, x1, rounding, code, gives_rstd)
    checks.require_dtype((x1.dtype, dt.FLOAT32), gamma, status=LATE)
    checks.require_output(Output(x1.shape[-1:], gamma.dtype), gamma, beta, status=LATE)
    checks.require_output(like(x1), x2, total, status=LATE)
    checks.require_output(scales, scale, status=LATE)
    checks.require_output(per_row, rstd, status=LATE)
    codes.check_output(x1, y, LATE)

    def kernel(
        first: Array, second: Array | None, weight: Array, shift: Array | None
    ) -> list[Array]:
        values = widen(first) if second is None else widen(first) + widen(second)
        normed, found = _normed(values, weight, shift, epsilon)
        rounded = round_to(normed, x1.dtype)
        return [*to_mx(rounded, y.dtype, mode, algorithm, x1.rank - 1, _BLOCK), values, found]

    launch = Launch(kernel, [x1, x2, gamma, beta], [y, scale, total, rstd])
    return NOTHING if x1.is_empty else decoding(launch)
