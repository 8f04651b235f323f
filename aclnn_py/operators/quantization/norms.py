"""A residual sum, its RMS norm and one or two quantisations of that, with given scales."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization.last_axes import mean_of_product
from aclnn_py.operators.normalization.shared import reciprocal_std
from aclnn_py.operators.quantization import codes

_STATIC_DTYPES = PerChip(dt.HALVES, dt.FLOATS)
_STATIC_DEFAULTS = {"axis": -1, "epsilon": 1e-6, "divMode": True}
# By x's dtype, those of the scales and the zero points that the 910B has kernels for.
_FACTORS_ON_910B = {dt.FLOAT16: (dt.FLOAT32, dt.INT32), dt.BFLOAT16: (dt.BFLOAT16, dt.BFLOAT16)}


def rms_normed(total: Array, gamma: Array, epsilon: float) -> Array:
    rstd = reciprocal_std(mean_of_product(total, total, gamma.ndim), epsilon)
    return np.asarray(total * rstd * widen(gamma))


def check_sum(x1: TensorArg, x2: TensorArg, gamma: TensorArg, *like_x: TensorArg | None) -> None:
    checks.require_same_dtype(x1, x2, gamma, *like_x)
    checks.require_max_rank(x1)
    checks.require_same_shape(x1, x2, *like_x)


def _static_rule(chip: Chip, x1: TensorArg, *others: Any) -> tuple[Output, ...]:
    _, _, _, second_scales, *_ = others
    return like(x1, dt.INT8), like(x1, dt.INT8).filled_if(second_scales), like(x1)


def _static_v2_rule(chip: Chip, x1: TensorArg, *others: Any) -> tuple[Output | None, ...]:
    return *_static_rule(chip, x1, *others), None


@operator(
    "aclnnAddRmsNormQuant",
    _static_rule,
    out=3,
    dtypes=_STATIC_DTYPES,
    checks="main",
    defaults=_STATIC_DEFAULTS,
)
def add_rms_norm_quant(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    scale1: TensorArg,
    scale2: TensorArg | None,
    zero1: TensorArg | None,
    zero2: TensorArg | None,
    axis: int,
    epsilon: float,
    divides: bool,
    y1: TensorArg,
    y2: TensorArg,
    total: TensorArg,
) -> Launch:
    return _static(
        chip,
        (x1, x2, gamma),
        (scale1, scale2, zero1, zero2),
        None,
        axis,
        epsilon,
        divides,
        [y1, y2, total],
    )


@operator(
    "aclnnAddRmsNormQuantV2",
    _static_v2_rule,
    out=4,
    dtypes=_STATIC_DTYPES,
    checks="main",
    defaults=_STATIC_DEFAULTS,
)
def add_rms_norm_quant_v2(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    scale1: TensorArg,
    scale2: TensorArg | None,
    zero1: TensorArg | None,
    zero2: TensorArg | None,
    beta: TensorArg | None,
    axis: int,
    epsilon: float,
    divides: bool,
    y1: TensorArg,
    y2: TensorArg,
    total: TensorArg | None,
    normed: TensorArg | None,
) -> Launch:
    checks.require(total or normed, "xOut and rmsNormOut are both NULL", checks.NULL)
    if not chip.is_950:
        checks.require_dtype((dt.FLOAT32, dt.BFLOAT16), scale1, scale2)
        checks.require_dtype((dt.INT32, dt.BFLOAT16), zero1, zero2)
        checks.require_dtype([dt.INT8], y1)
    return _static(
        chip,
        (x1, x2, gamma),
        (scale1, scale2, zero1, zero2),
        beta,
        axis,
        epsilon,
        divides,
        [y1, y2, total, normed],
    )


def _static(
    chip: Chip,
    inputs: tuple[TensorArg, TensorArg, TensorArg],
    factors: tuple[TensorArg, TensorArg | None, TensorArg | None, TensorArg | None],
    beta: TensorArg | None,
    axis: int,
    epsilon: float,
    divides: bool,
    outputs: list[Any],
) -> Launch:
    (x1, x2, gamma), (scale1, scale2, zero1, zero2), (y1, y2, *sums) = inputs, factors, outputs
    checks.require_dtype(dtypes_on(chip, _STATIC_DTYPES), x1)
    check_sum(*inputs, *sums)
    checks.require_dtype(dt.FLOATS, scale1, scale2, beta)
    checks.require_dtype((*dt.FLOATS, dt.INT32), zero1, zero2)
    checks.require_dtype((dt.INT8, *dt.FLOAT8S), y1)
    checks.require_output(like(x1, y1.dtype), y1, y2 if scale2 else None)
    message = f"x1 is {x1.shape}; it must end in gamma's shape, {gamma.shape}"
    checks.require(gamma.rank and x1.shape[-gamma.rank :] == gamma.shape, message)
    checks.require(axis == -1, f"axis is {axis}; it must be -1")
    # The 910B has a kernel for one scale, which gives either a sum with beta or the norm itself.
    gives_one = len(sums) == 2 and sums[bool(beta)] is None
    is_single = gives_one and zero1 and divides and not (chip.is_950 or scale2 or zero2)
    checks.require_shape((1,) if is_single and scale1.shape == (1,) else gamma.shape, *factors)
    checks.require_same_shape(gamma, beta)
    if x1.is_empty:
        return NOTHING
    if not chip.is_950:
        _warn_of_unlisted_kernel(x1, scale1, zero1, divides, y1)

    def kernel(
        first: Array, second: Array, weight: Array, shift: Array | None, *given: Any
    ) -> list[Any]:
        total = round_to(widen(first) + widen(second), x1.dtype)
        normed = rms_normed(total, weight, epsilon)
        shifted = normed if shift is None else normed + widen(shift)

        def quantized(scale: Array | None, zero: Array | None) -> Array | None:
            if scale is None:
                return None
            scaled = shifted / widen(scale) if divides else shifted * widen(scale)
            return codes.encode(
                scaled if zero is None else scaled + cast(zero, dt.FLOAT32), y1.dtype
            )

        return [quantized(*given[::2]), quantized(*given[1::2]), total, normed][: len(outputs)]

    return Launch(kernel, [x1, x2, gamma, beta, *factors], [y1, y2 if scale2 else None, *sums])


def _warn_of_unlisted_kernel(
    x: TensorArg, scale: TensorArg, zero: TensorArg | None, divides: bool, y: TensorArg
) -> None:
    scales, zeros = _FACTORS_ON_910B[x.dtype]
    if (
        not divides
        or y.dtype is not dt.INT8
        or scale.dtype is not scales
        or (zero and zero.dtype is not zeros)
    ):
        chip_may_differ(
            f"for {x.dtype}, the vendor's page gives the 910B only {scales} scales, {zeros} zero "
            "points, an int8 result and a divMode of true, so it may lack this kernel"
        )
