"""A grouped product of integers, then SwiGLU, then quantisation to int8 row by row."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape, contiguous_strides
from aclnn_py.operators.experts.group_products import scaled_sums
from aclnn_py.operators.experts.groups import ENDS, SIZES, spans
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import chip_may_differ, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import as_int4, decoding, matrix_reader, require_tiles
from aclnn_py.operators.quantization.codes import encode
from aclnn_py.operators.quantization.dynamic import symmetric
from aclnn_py.operators.quantization.parameters import WORDS

_WIDEST = 10240


class _Operands(NamedTuple):
    x: TensorArg
    weight: TensorArg
    scale: TensorArg
    row_scale: TensorArg
    group_list: TensorArg
    # See `scaled_sums`.
    restorer: TensorArg | None
    smoothing: TensorArg | None = None
    list_type: int = ENDS


def _outputs(x: TensorArg, scale: TensorArg) -> tuple[Output, Output]:
    rows = length_along(x, 0)
    return Output((rows, length_along(scale, -1) // 2), dt.INT8), Output((rows,), dt.FLOAT32)


def _matrices(weight: TensorArg, is_nz: bool) -> TensorArg:
    """A weight of rank 5 is its own tiles, whatever format it claims."""
    if weight.rank == 5 and is_nz and weight.is_contiguous:
        (experts, strips, blocks, height, width), weight = weight.shape, copy.copy(weight)
        weight.storage_shape, weight.shape = (
            weight.shape,
            (experts, blocks * height, strips * width),
        )
        weight.strides, weight.format = contiguous_strides(weight.shape), Format.FRACTAL_NZ
    checks.require(
        weight.rank == 3 and weight.format.is_nz == is_nz,
        f"weight is {weight.shape} in {weight.format}; it must be (experts, k, n) in "
        + ("FRACTAL_NZ" if is_nz else "ND"),
    )
    weight = as_int4(weight)
    if is_nz:
        require_tiles(weight)
    return weight


def _swiglu(
    chip: Chip, call: _Operands, is_nz: bool, out: TensorArg, out_scale: TensorArg
) -> Launch:
    x, weight = as_int4(call.x), _matrices(call.weight, is_nz)
    if chip.is_950 and not x.dtype is weight.dtype is dt.INT8:
        raise not_emulated(f"the 950's product of {x.dtype} and {weight.dtype}")
    is_narrow, is_split = weight.dtype is dt.INT4, weight.dtype is not x.dtype
    checks.require_dtype((dt.INT8, dt.INT4) if is_nz or chip.is_950 else (dt.INT4,), weight)
    checks.require_dtype((dt.INT8, weight.dtype), x)
    checks.require_dtype(WORDS if is_narrow else dt.FLOATS, call.scale)
    experts, terms, width = weight.shape
    rows, blocks = length_along(x, 0), call.scale.shape[1:-1][:is_narrow]
    longest = 20000 if is_narrow else 65536
    checks.require(
        0 < terms < longest
        and 0 < width <= _WIDEST
        and not width % 2
        and all(n and not terms % n for n in blocks),
        f"weight is {weight.shape}; k must be under {longest} and a multiple of weightScale's "
        f"blocks, and n even and {_WIDEST} at most",
    )
    checks.require_shape((rows, terms), x)
    checks.require_shape((experts, *blocks, width), call.scale)
    checks.require_output(Output((rows,), dt.FLOAT32), call.row_scale)
    checks.require(call.restorer or not is_split, "int8 times int4 needs its assist matrix")
    checks.require_output(Output((experts, width), dt.FLOAT32), call.restorer if is_split else None)
    if call.smoothing:
        checks.require(x.dtype is dt.INT4, "smoothScale goes only with an x in int4")
        checks.require_output(
            Output((experts, width // 2)[: call.smoothing.rank or 1], dt.FLOAT32), call.smoothing
        )
    listed = min(max(length_along(call.group_list, 0), 1), experts)
    checks.require_output(Output((listed,), dt.INT64), call.group_list)
    for wanted, given in zip(_outputs(x, call.scale), (out, out_scale), strict=True):
        checks.require_output(wanted, given)
    tiles, matrix_of = matrix_reader(weight)

    def kernel(
        tokens: Array,
        matrices: Array,
        ends: Array,
        by_row: Array,
        by_expert: list[Any],
        codes: Array,
        steps: Array,
    ) -> None:
        for number, part in spans(ends, call.list_type, rows, experts):
            if part.stop > part.start:
                factors = by_expert[0][number]
                restorer, smoothing = (None if a is None else a[number] for a in by_expert[1:])
                sums = scaled_sums(tokens[part], matrix_of(matrices, number), factors, restorer)
                active, gate = np.split(sums * by_row[part, None], 2, 1)
                values = active / (1 + np.exp(-active)) * gate
                scaled, step = symmetric(
                    values if smoothing is None else values * smoothing, 127, divides=True
                )
                codes[part], steps[part] = encode(scaled, dt.INT8), step[:, 0]

    reads = (
        x,
        tiles,
        call.group_list,
        call.row_scale,
        (call.scale, call.restorer if is_split else None, call.smoothing),
    )
    return decoding(
        Launch(kernel, reads, (out, out_scale), fills_outputs=True, needs_workspace=True)
    )


def _first_rule(chip: Chip, x: TensorArg, *others: Any) -> tuple[Output, Output]:
    return _outputs(x, others[3])


@operator(
    "aclnnGroupedMatmulSwigluQuantWeightNZ",
    _first_rule,
    out="output outputScale",
    dtypes=(dt.INT8,),
    checks="main",
    unlisted_on="950",
)
def swiglu_quant(
    chip: Chip,
    x: TensorArg,
    weight: TensorArg,
    bias: TensorArg | None,
    offset: TensorArg | None,
    scale: TensorArg,
    row_scale: TensorArg,
    group_list: TensorArg,
    out: TensorArg,
    out_scale: TensorArg,
    out_offset: TensorArg | None,
) -> Launch:
    """The offsets are reserved, and the bias is only the assist matrix of int4 weights."""
    checks.require_dtype((dt.INT8,), x)
    if offset or (bias and weight.dtype is dt.INT8):
        chip_may_differ(
            "aclnnGroupedMatmulSwigluQuantWeightNZ ignores an offset, and with int8 weights a bias"
        )
    return _swiglu(
        chip, _Operands(x, weight, scale, row_scale, group_list, bias), True, out, out_scale
    )


def _second_rule(
    chip: Chip, x: TensorArg, weights: object, scales: Sequence[TensorArg], *others: Any
) -> tuple[Output, Output]:
    checks.require(scales, "weightScale is an empty list; it needs a tensor")
    return _outputs(x, scales[0])


def _declare_second(name: str, *, is_nz: bool) -> None:
    @operator(
        name,
        _second_rule,
        out=2,
        dtypes=(dt.INT8,),
        checks="page",
        note="a weight for each expert, a bias; on the 950, all but int8 in and out",
        defaults=dict.fromkeys(("dequantMode", "dequantDtype", "quantMode", "groupListType"), 0),
    )
    def plan(
        chip: Chip,
        x: TensorArg,
        weights: Sequence[TensorArg],
        scales: Sequence[TensorArg],
        restorers: Sequence[TensorArg] | None,
        bias: TensorArg | None,
        row_scale: TensorArg,
        smoothing: TensorArg | None,
        group_list: TensorArg,
        by_blocks: int,
        between: int,
        quantisation: int,
        list_type: int,
        tuning: Shape | None,
        out: TensorArg,
        out_scale: TensorArg,
    ) -> Launch:
        _second_rule(chip, x, weights, scales)
        if len(weights) != 1 or bias or between or (chip.is_950 and (by_blocks or quantisation)):
            raise not_emulated(
                "a list of several weights, a bias, a dequantDtype but float32, or MX scales"
            )
        checks.require(
            (by_blocks, quantisation) == (scales[0].rank == 3, 0) and list_type in (ENDS, SIZES),
            f"dequantMode, quantMode and groupListType are {by_blocks}, {quantisation} and "
            f"{list_type}. They must be 1 for scales by block or else 0; 0; and 0 or 1",
        )
        restorer = restorers[0] if restorers else None
        call = _Operands(
            x, weights[0], scales[0], row_scale, group_list, restorer, smoothing, list_type
        )
        return _swiglu(chip, call, is_nz, out, out_scale)


_declare_second("aclnnGroupedMatmulSwigluQuantV2", is_nz=False)
_declare_second("aclnnGroupedMatmulSwigluQuantWeightNzV2", is_nz=True)
