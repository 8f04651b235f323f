"""A residual sum, its RMS norm and one or two quantisations of that, with a scale for each row."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.dynamic import symmetric
from aclnn_py.operators.quantization.norms import check_sum, rms_normed


def _wanted(smooth2: TensorArg | None, mask: Sequence[bool] | None) -> Sequence[bool]:
    return mask or (True, smooth2 is not None)


def _dynamic_rule(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    smooth1: TensorArg | None,
    smooth2: TensorArg | None,
    *others: Any,
) -> tuple[Output, ...]:
    """An output that is turned off holds one element."""
    first, second, *_ = *_wanted(smooth2, others[2] if len(others) > 2 else None), False
    y1, y2 = (Output(x1.shape if on else (1,), dt.INT8).filled_if(on) for on in (first, second))
    scales = (
        Output(x1.shape[:-1] if on else (1,), dt.FLOAT32).filled_if(on) for on in (first, second)
    )
    return y1, y2, like(x1), *scales


@operator(
    "aclnnAddRmsNormDynamicQuant",
    _dynamic_rule,
    out=5,
    dtypes=dt.HALVES,
    checks="main",
    defaults={"epsilon": 1e-6},
)
def add_rms_norm_dynamic_quant(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    smooth1: TensorArg | None,
    smooth2: TensorArg | None,
    epsilon: float,
    *outputs: TensorArg,
) -> Launch:
    return add_rms_norm_dynamic_quant_v2(
        chip, x1, x2, gamma, smooth1, smooth2, None, epsilon, None, *outputs
    )


@operator(
    "aclnnAddRmsNormDynamicQuantV2",
    _dynamic_rule,
    out=5,
    dtypes=dt.HALVES,
    checks="main",
    defaults={"epsilon": 1e-6},
)
def add_rms_norm_dynamic_quant_v2(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    smooth1: TensorArg | None,
    smooth2: TensorArg | None,
    beta: TensorArg | None,
    epsilon: float,
    mask: tuple[bool, ...] | None,
    *outputs: TensorArg,
) -> Launch:
    y1, y2, total, scale1, scale2 = outputs
    checks.require_dtype(dt.HALVES, x1)
    check_sum(x1, x2, gamma, total)
    checks.require_rank(range(2, checks.MAX_RANK + 1), x1)
    checks.require_output(Output(x1.shape[-1:], x1.dtype), gamma, smooth1, smooth2, beta)
    wanted = _wanted(smooth2, mask)
    is_sound = (
        len(wanted) == 2
        and any(wanted)
        and wanted[0] >= bool(smooth1)
        and wanted[1] >= bool(smooth2)
    )
    if not is_sound or (smooth2 and not smooth1 and not mask):
        raise Refusal(
            f"outputMask is {mask}; it must turn on one of two results, and each that has smooth "
            "scales. With no mask, smoothScale2 needs smoothScale1"
        )
    ys, scales = (
        [out if on else None for out, on in zip(pair, wanted, strict=True)]
        for pair in ((y1, y2), (scale1, scale2))
    )
    checks.require_dtype(codes.TARGETS.on_950, *ys)
    if not chip.is_950 and any(y and y.dtype.is_floating for y in ys):
        chip_may_differ("the vendor's page gives 8-bit floats to the 950 alone")
    checks.require_same_dtype(*ys)
    checks.require_dtype([dt.FLOAT32], *scales)
    checks.require_shape_among([x1.shape[:-1], (math.prod(x1.shape[:-1]),)], *scales)
    for y in ys:
        codes.check_output(x1, y)
    if x1.is_empty:
        return NOTHING

    def kernel(
        first: Array, second: Array, weight: Array, shift: Array | None, *smooth: Array | None
    ) -> list[Any]:
        results: list[Any] = [None, None, widen(first) + widen(second), None, None]
        normed = rms_normed(results[2], weight, epsilon)
        if shift is not None:
            normed += widen(shift)
        for at, (y, scale, factors) in enumerate(zip(ys, scales, smooth, strict=True)):
            if y is not None and scale is not None:
                largest = codes.LARGEST[codes.element_dtype(y.dtype)]
                values, found = symmetric(
                    normed if factors is None else normed * widen(factors),
                    largest,
                    divides=chip.is_950,
                )
                results[at], results[3 + at] = (
                    codes.encode_for(y, values),
                    found.reshape(scale.shape),
                )
        return results

    return decoding(Launch(kernel, [x1, x2, gamma, beta, smooth1, smooth2], [*ys, total, *scales]))
