"""Products of 16-bit activations with quantised weights."""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.signatures import declare
from aclnn_py.operators.kit.storage import (
    as_int4,
    decoding,
    is_flipped,
    is_transposed,
    require_tiles,
)
from aclnn_py.operators.matmul.cube import check_matrices
from aclnn_py.operators.matmul.shapes import both_shapes, product_shape
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.multiplying import in_column_blocks, spread
from aclnn_py.operators.quantization.parameters import WORDS, offset_in, scale_in
from aclnn_py.operators.quantization.product_checks import LONGEST_ROW, inner_size

_WEIGHTS = PerChip(codes.WHOLE_CODES, (*codes.WHOLE_CODES, dt.FLOAT8_E4M3FN, dt.HIFLOAT8))


class _Inputs(NamedTuple):
    x: TensorArg
    weight: TensorArg
    antiquant_scale: TensorArg
    antiquant_offset: TensorArg | None
    quant_scale: TensorArg | None
    quant_offset: TensorArg | None
    bias: TensorArg | None
    antiquant_group_size: int = 0
    inner_precise: int = 0


class _Outputs(NamedTuple):
    y: TensorArg


def _rule(chip: Chip, given: _Inputs) -> dict[str, Output]:
    shape = product_shape(given.x, as_int4(given.weight))
    return {"y": Output(shape, dt.INT8 if given.quant_scale else given.x.dtype)}


def _plan(is_nz: bool, chip: Chip, given: _Inputs, outputs: _Outputs) -> Launch:
    x, weight, scale, offset, out_scale, out_offset, bias, group, precision = given
    checks.require(precision in (0, 1), f"innerPrecise is {precision}; it must be 0 or 1")
    if is_nz:
        message = f"weight has format {weight.format}; it must be FRACTAL_NZ"
        checks.require(weight.format.is_nz, message)
    elif chip.is_950:
        checks.require_plain_format(weight)
    weight = as_int4(weight)
    _check_operands(chip, x, weight)
    _check_scales(chip, x, weight, scale, offset, group)
    columns = weight.shape[1]
    wide_bias = x.dtype is dt.BFLOAT16 and not (chip.is_950 and weight.dtype.is_floating)
    checks.require_dtype([dt.FLOAT32, *[x.dtype] * chip.is_950] if wide_bias else [x.dtype], bias)
    checks.require_shape_among([(columns,), (1, columns)], bias)
    if out_scale or out_offset:
        takes = out_scale and not chip.is_950 and not weight.format.is_nz
        checks.require(takes, "only the 910B quantises y: with an ND weight and a quantScale")
        checks.require_dtype(WORDS, out_scale)
        checks.require_dtype([dt.FLOAT32], out_offset)
        checks.require_shape_among(_ungrouped(columns), out_scale, out_offset)
    checks.require_output(_rule(chip, given)["y"], outputs.y)
    if weight.format.is_nz:
        _check_tiles(chip, x, weight, scale, group)
    # The chip widens float16 weights in float16, and bfloat16 ones in float32.
    between = dt.FLOAT16 if x.dtype is dt.FLOAT16 else dt.FLOAT32

    def per_column(values: Array) -> Array:
        rows = (
            scale_in(values)
            if scale.dtype in WORDS and values.itemsize == 8
            else cast(values, dt.FLOAT32)
        )
        return np.broadcast_to(np.atleast_2d(rows), (len(values) if group else 1, columns))

    def kernel(
        data: Array,
        stored: Array,
        scales: Array,
        offsets: Array | None,
        words: Array | None,
        shifts: Array | None,
        addend: Array | None,
    ) -> Array:
        left, scales = widen(data), per_column(scales)
        offsets = None if offsets is None else per_column(offsets)

        def product(block: slice) -> Array:
            right = codes.decode(stored[:, block], weight.dtype)
            if offsets is not None:
                right = round_to(
                    right + spread(offsets[:, block], (group, 1), right.shape), between
                )
            right = right * spread(scales[:, block], (group, 1), right.shape)
            return np.asarray(left @ round_to(right, x.dtype))

        result = in_column_blocks(left, stored, dt.FLOAT32, product)
        if addend is not None:
            result += widen(addend)
        if words is None:
            return result
        return codes.encode(result * scale_in(words) + offset_in(words, shifts), dt.INT8)

    reads = [x, weight, scale, offset, out_scale, out_offset, bias]
    return decoding(Launch(kernel, reads, outputs, needs_workspace=True))


def _declare(name: str, *, is_nz: bool = False) -> None:
    declare(
        name,
        (_Inputs, _Outputs),
        _rule,
        functools.partial(_plan, is_nz),
        PerChip((), dt.HALVES) if is_nz else dt.HALVES,
        "main",
        lacking="only the 950 has this form; use aclnnWeightQuantBatchMatmulV2",
        note="no 4-bit floats",
    )


_declare("aclnnWeightQuantBatchMatmulV2")
_declare("aclnnWeightQuantBatchMatmulV3")
_declare("aclnnWeightQuantBatchMatmulNz", is_nz=True)


def _ungrouped(columns: int) -> list[Shape]:
    return [(columns,), (1, columns), (1,), (1, 1)]


def _check_operands(chip: Chip, x: TensorArg, weight: TensorArg) -> None:
    if chip.is_950 and weight.dtype in (dt.FLOAT4_E2M1, dt.FLOAT32):
        raise not_emulated("a weight of 4-bit floats")
    checks.require_dtype(dt.HALVES, x)
    checks.require_dtype(dtypes_on(chip, _WEIGHTS), weight)
    checks.require_plain_format(x)
    check_matrices(2, x, weight)
    checks.require(
        not (x.is_empty or weight.is_empty), f"{both_shapes(x, weight)}; neither may be empty"
    )
    for operand in (x, weight):
        may_flip = operand is weight or not chip.is_950
        if not (operand.is_contiguous or (may_flip and is_transposed(operand))):
            rule = "contiguous or a transpose" if may_flip else "contiguous"
            raise Refusal(f"{operand.name} has strides {operand.strides}; it must be {rule}")
    if weight.dtype is dt.INT4:
        message = f"weight is {weight.shape}; with int4 its contiguous axis must be even"
        checks.require(inner_size(weight) % 2 == 0, message)
    if not chip.is_950 and max(inner_size(x), inner_size(weight)) > LONGEST_ROW:
        raise Refusal(
            f"{both_shapes(x, weight)}; the 910B takes at most {LONGEST_ROW} elements along an "
            "axis that is contiguous in memory"
        )


def _check_scales(
    chip: Chip,
    x: TensorArg,
    weight: TensorArg,
    scale: TensorArg,
    offset: TensorArg | None,
    group: int,
) -> None:
    inner, columns = weight.shape
    if scale.dtype in WORDS and not chip.is_950:
        fits = (x.dtype, weight.dtype) == (dt.FLOAT16, dt.INT8) and is_flipped(weight) and not group
        if not fits or x.shape[0] > 96 or inner % 64 or columns % 64:
            raise Refusal(
                f"antiquantScale is {scale.dtype}; that needs float16 times transposed int8, no "
                "groups, at most 96 rows, and k and n that are multiples of 64"
            )
        checks.require_dtype([dt.INT32], offset)
    else:
        checks.require_same_dtype(x, scale, offset)
    if group and (group % 32 or not 32 <= group < inner):
        raise Refusal(
            f"antiquantGroupSize is {group}; it must be 0, or a multiple of 32 below k, {inner}"
        )
    checks.require_shape_among(
        [(-(-inner // group), columns)] if group else _ungrouped(columns), scale
    )
    checks.require_same_shape(scale, offset)
    if weight.dtype.is_floating:
        message = f"weight is {weight.dtype}; that takes one scale for each column, and no offset"
        checks.require(offset is None and not group and scale.size == columns, message)


def _check_tiles(chip: Chip, x: TensorArg, weight: TensorArg, scale: TensorArg, group: int) -> None:
    require_tiles(weight)
    if chip.is_950:
        return
    inner, columns = weight.shape
    if group:
        is_aligned = group in (64, 128) and inner % group == 0 and columns % 64 == 0
        fits = weight.dtype is dt.INT4 and is_aligned and not (is_flipped(weight) or is_flipped(x))
    else:
        fits = scale.size == columns and (weight.dtype is dt.INT8 or is_flipped(weight))
    if not fits:
        raise Refusal(
            "in FRACTAL_NZ the 910B takes a scale for each column of int8 or of transposed int4; "
            "or int4 that is not transposed, in whole groups of 64 or 128, with n a multiple of 64"
        )
