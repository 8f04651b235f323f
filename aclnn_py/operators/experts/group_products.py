"""The arithmetic of one group of a grouped product: plain, in int8, or with quantised weights."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.activations import fast_gelu, gelu, silu
from aclnn_py.operators.experts.groups import BY_TERMS, Groups, Tensors
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.matmul.cube import Precision
from aclnn_py.operators.quantization.codes import encode
from aclnn_py.operators.quantization.multiplying import integer_product
from aclnn_py.operators.quantization.parameters import WORDS, scale_in

# From a group's x, weight, bias, scale, antiquant scale and offset, and its rows' scales.
Product: TypeAlias = Callable[..., Array]

_ACTIVATIONS: dict[int, Callable[[Array], Any]] = {
    0: lambda x: x,
    1: lambda x: np.maximum(x, 0),
    2: gelu,
    4: fast_gelu,
    5: silu,
}


class Extras(NamedTuple):
    """The arguments besides the matrices, by the vendor's names. An empty list is none."""

    bias: Tensors | None = None
    scale: Tensors | None = None
    antiquant_scale: Tensors | None = None
    antiquant_offset: Tensors | None = None
    per_token_scale: Tensors | None = None
    offset: Tensors | None = None
    act_type: int = 0

    def lists(self) -> list[Tensors]:
        return [() if not each or each[0].shape == (0,) else each for each in self[:6]]


def natural_dtype(groups: Groups, extras: Extras) -> DType:
    """That of x, but for integers, where the scale decides."""
    scales = extras.lists()[1]
    if not groups.x[0].dtype.is_integer:
        return groups.x[0].dtype
    if groups.weight[0].dtype is dt.INT4:
        return dt.FLOAT16
    if not scales:
        return dt.INT32
    return {dt.FLOAT32: dt.FLOAT16, dt.BFLOAT16: dt.BFLOAT16}.get(scales[0].dtype, dt.INT8)


def refuse_unemulated(chip: Chip, groups: Groups, extras: Extras) -> None:
    """These come first, as their packed shapes would fail the other checks."""
    for x, weight in zip(groups.x[:1], groups.weight, strict=False):
        is_narrow = any(each.dtype.is_floating and each.dtype.bits <= 8 for each in (x, weight))
        is_narrow |= weight.dtype is dt.FLOAT32 and x.dtype is not dt.FLOAT32
        if chip.is_950 and (is_narrow or (weight.dtype is dt.INT4 and x.dtype.is_integer)):
            raise not_emulated(f"a grouped product of {x.dtype} and {weight.dtype}")
    if extras.lists()[-1]:
        raise not_emulated("a grouped product with an offset")


def product_of(chip: Chip, groups: Groups, extras: Extras, outs: Tensors) -> Product:
    x, weight, out = groups.x[0].dtype, groups.weight[0].dtype, outs[0].dtype
    for tensors in (groups.x, groups.weight, outs):
        checks.require_same_dtype(*tensors)
    bias, scale, weight_scale, weight_offset, row_scale, _ = extras.lists()
    if weight is dt.INT4 and x in (dt.INT8, dt.INT4):
        return _int4_product(groups, extras, outs[0])
    is_plain, is_whole = x is weight and x in dt.FLOATS, x is weight is dt.INT8
    checks.require(
        is_plain or is_whole or (x in dt.HALVES and weight in (dt.INT8, dt.INT4)),
        f"x is {x} and weight is {weight}; they must be one floating dtype, or weight must be int8 "
        "or int4 and x as wide, or a 16-bit float",
    )
    unused = [
        *(() if is_whole else (*scale, *row_scale)),
        *((*weight_scale, *weight_offset) if x is weight else ()),
    ]
    checks.require(not unused, f"{unused and unused[0].name} does not go with {x} times {weight}")
    checks.require(
        groups.split != BY_TERMS or (is_plain and not bias), "groupType 2 takes floats, and no bias"
    )
    activations = list(_ACTIVATIONS) if is_whole and out in dt.HALVES else [0]
    message = (
        f"actType is {extras.act_type}; for these dtypes it must be {checks.one_of(activations)}"
    )
    checks.require(extras.act_type in activations, message)
    for tensors in (bias, scale):
        _check_columns(groups, tensors)
    if is_whole:
        return _whole_product(chip, groups, extras, outs[0])
    checks.require_same_dtype(groups.x[0], outs[0], *weight_scale, *weight_offset)
    biases = (
        (dt.FLOAT32, x)
        if x is dt.BFLOAT16 and chip.is_950
        else (dt.FLOAT32,)
        if x is dt.BFLOAT16
        else (x,)
    )
    checks.require_dtype(biases, *bias)
    if not is_plain:
        message = "quantised weights need antiquantScale, and on the 910B antiquantOffset too"
        checks.require(weight_scale and (weight_offset or chip.is_950), message)
        for tensors in (weight_scale, weight_offset):
            _check_columns(groups, tensors, weight_scale if weight is dt.INT4 else ())
    return functools.partial(_float_product, Precision(x, None, x))


def _check_columns(groups: Groups, tensors: Tensors, blocks_of: Tensors = ()) -> None:
    """Each group has a value for each column, or a row of them for each block of terms."""
    if not tensors:
        return
    message = f"{tensors[0].name}'s list has {len(tensors)} tensors; it needs one for each weight"
    checks.require(len(tensors) == len(groups.weight), message)
    for number, (tensor, weight) in enumerate(zip(tensors, groups.weight, strict=True)):
        *stack, terms, columns = weight.shape
        blocks = blocks_of[number].shape[len(stack) : -1][:1] if blocks_of else ()
        if blocks:
            message = f"{tensor.name} has {blocks[0]} blocks, which must divide the {terms} terms"
            checks.require(blocks[0] and not terms % blocks[0], message)
        checks.require_shape((*stack, *blocks, columns), tensor)


def _float_product(
    precision: Precision,
    x: Array,
    weight: Array,
    bias: Any,
    _: Any,
    scale: Any,
    offset: Any,
    *others: Any,
) -> Array:
    if scale is not None:
        scale = widen(scale).reshape(-1, 1, weight.shape[1])
        blocks = weight.reshape(len(scale), -1, weight.shape[1]).astype(np.float32)
        if offset is not None:
            blocks = round_to(blocks + widen(offset).reshape(scale.shape), precision.operands)
        weight = cast(blocks * scale, precision.operands).reshape(weight.shape)
    sums = precision.sums(x, weight)
    return sums if bias is None else np.add(sums, widen(bias), out=sums)


def _whole_product(chip: Chip, groups: Groups, extras: Extras, out: TensorArg) -> Product:
    bias, scale, _, _, row_scale, _ = extras.lists()
    checks.require_dtype((dt.INT8, dt.INT32, *dt.HALVES), out)
    late_biases = (dt.FLOAT32, out.dtype) if chip.is_950 else (dt.BFLOAT16,)
    checks.require_dtype((dt.INT32, *(late_biases if out.dtype in dt.HALVES else ())), *bias)
    if out.dtype is not dt.INT32:
        checks.require(scale, f"an output in {out.dtype} needs a scale")
        scales = {dt.INT8: WORDS, dt.FLOAT16: (dt.FLOAT32,), dt.BFLOAT16: (dt.BFLOAT16,)}[out.dtype]
        if chip.is_950 and out.dtype in dt.HALVES:
            scales = tuple(dict.fromkeys((*scales, dt.FLOAT32, *(() if row_scale else WORDS))))
        checks.require_dtype(scales, *scale)
    if row_scale:
        checks.require(
            groups.is_stacked and len(row_scale) == 1 and out.dtype is not dt.INT8,
            "perTokenScale is one tensor, for one x, one weight and one output that is not int8",
        )
        checks.require_output(Output(out.shape[:1], dt.FLOAT32), *row_scale)
    activate = _ACTIVATIONS[extras.act_type]

    def product(
        x: Array, weight: Array, added: Any, factors: Any, _: Any, __: Any, by_row: Any
    ) -> Array:
        sums = integer_product(x, weight)
        if added is not None and added.dtype == np.int32:
            sums, added = sums + added, None
        if out.dtype is dt.INT32:
            return sums
        values = sums.astype(np.float32)
        values *= scale_in(factors) if factors.dtype.kind in "iu" else widen(factors)
        if by_row is not None:
            values *= by_row[:, None]
        values = activate(values if added is None else values + widen(added))
        return encode(values, dt.INT8) if out.dtype is dt.INT8 else values

    return product


def scaled_sums(x: Array, weight: Array, scales: Array, restorer: Array | None = None) -> Array:
    """The product of integers, with a row of scales for each block of terms.

    The 910B takes int8 times int4 as two int4 products, which together stand for x - 8. The
    caller's `restorer` must give the rest: 8 times each scaled column's sum.
    """
    scales = (scale_in(scales) if scales.dtype.kind in "iu" else widen(scales)).reshape(
        -1, weight.shape[1]
    )
    sums = np.zeros((len(x), weight.shape[1]), np.float32)
    for block, factors in zip(
        slices(len(weight), 1, len(weight) // len(scales)), scales, strict=True
    ):
        whole = integer_product(x[:, block], weight[block])
        if restorer is not None:
            whole -= 8 * weight[block].sum(0, np.int32)
        sums += whole.astype(np.float32) * factors
    return sums if restorer is None else sums + restorer


def _int4_product(groups: Groups, extras: Extras, out: TensorArg) -> Product:
    bias, scale, *for_floats, row_scale, _ = extras.lists()
    has_wide_x = groups.x[0].dtype is dt.INT8
    checks.require(
        groups.is_stacked
        and scale
        and not any(for_floats)
        and not extras.act_type
        and (bias and row_scale if has_wide_x else not bias),
        "int4 weights and an integer x are one tensor each, with a scale and no activation. An x "
        "in int8 needs a bias and perTokenScale, and one in int4 takes no bias",
    )
    checks.require_dtype(dt.HALVES, out)
    checks.require_dtype(WORDS, *scale)
    checks.require_dtype((dt.FLOAT32,), *bias, *row_scale)
    _check_columns(groups, bias)
    _check_columns(groups, scale, scale)
    fits = all(each.shape in (out.shape[:1], (out.shape[0], 1)) for each in row_scale)
    checks.require(fits, f"perTokenScale needs a value for each of the {out.shape[0]} rows")

    def product(
        x: Array, weight: Array, added: Any, factors: Any, _: Any, __: Any, by_row: Any
    ) -> Array:
        sums = scaled_sums(x, weight, factors, added)
        return sums if by_row is None else sums * by_row.reshape(-1, 1)

    return product
