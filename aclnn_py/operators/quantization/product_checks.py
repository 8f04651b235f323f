"""The checks of the products of two quantised matrices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.storage import is_flipped
from aclnn_py.operators.matmul.cube import check_inner_sizes
from aclnn_py.operators.matmul.shapes import both_shapes, product_shape
from aclnn_py.operators.quantization.parameters import WORDS

LONGEST_ROW = 65535
_LONGEST_A8W4_SUM = 29576
A8W4_GROUP, BLOCK, MX_GROUP = 256, 128, 32


class Product(NamedTuple):
    """x1 is (..., m, k) and x2 (..., k, n), in int4 where an int32 tensor carries that."""

    chip: Chip
    x1: TensorArg
    x2: TensorArg
    x1_scale: TensorArg | None
    x2_scale: TensorArg
    x2_offset: TensorArg | None
    y_offset: TensorArg | None
    bias: TensorArg | None
    # For m, n and k. A size of 0 follows from the scales' shapes.
    group_sizes: Shape

    @property
    def is_a8w4(self) -> bool:
        return (self.x1.dtype, self.x2.dtype) == (dt.INT8, dt.INT4)

    @property
    def is_mx(self) -> bool:
        return self.x2_scale.dtype is dt.FLOAT8_E8M0

    @property
    def is_blocked(self) -> bool:
        """Whether both operands have a scale for each block."""
        return not self.is_a8w4 and self.x1_scale is not None and self.x1_scale.rank > 1

    @property
    def block_rows(self) -> int:
        """The rows of x1 that share a scale, in a blocked product."""
        by_row = self.x1_scale and self.x1_scale.shape[-2:-1] == self.x1.shape[-2:-1]
        return self.group_sizes[0] or (1 if by_row else BLOCK)


class _Row(NamedTuple):
    """Dtypes that go together. An x1Scale of None must be NULL, and a bias always may."""

    x1_scale: DType | None
    x2_scale: Sequence[DType]
    bias: Sequence[DType]
    out: Sequence[DType]

    def __str__(self) -> str:
        x2_scale, bias, out = ("/".join(map(str, each)) or "NULL" for each in self[1:])
        return f"({self.x1_scale or 'NULL'}, {x2_scale}, {bias}, {out})"


_F32, _BF16, _F16, _I32 = dt.FLOAT32, dt.BFLOAT16, dt.FLOAT16, dt.INT32
_BY_TOKEN = (
    _Row(_F32, (_F32, _BF16), (_I32, _BF16, _F32), [_BF16]),
    _Row(_F32, [_F32], (_I32, _F16, _F32), [_F16]),
)


def _rows(call: Product) -> Sequence[_Row]:
    if call.is_a8w4:
        return [_Row(_F32, WORDS, (), dt.HALVES)]
    if call.x1.dtype is dt.INT4:
        return [_Row(None, WORDS, [_I32], [_F16]), *_BY_TOKEN]
    if call.x1.dtype is dt.INT8 and call.is_blocked:
        return [_Row(_F32, [_F32], [_F32], [_BF16])]
    if call.x1.dtype is dt.INT8:
        return [
            _Row(None, WORDS, [_I32], (dt.INT8, _F16, *[_BF16] * call.chip.is_950)),
            _Row(None, (_F32, _BF16), (_I32, _BF16, _F32), [_BF16]),
            _Row(None, (_F32, _BF16), [_I32], [_I32]),
            *_BY_TOKEN,
        ]
    mx = _Row(dt.FLOAT8_E8M0, [dt.FLOAT8_E8M0], [_F32], dt.FLOATS)
    if call.x1.dtype is dt.FLOAT4_E2M1:
        return [mx]
    dynamic = _Row(_F32, [_F32], () if call.is_blocked else [_F32], dt.FLOATS)
    return [
        _Row(None, WORDS, [_F32], dt.FLOATS),
        dynamic,
        *[mx] * (call.x1.dtype is not dt.HIFLOAT8),
    ]


def check_dtypes(call: Product, out: TensorArg) -> None:
    x1, x2 = call.x1, call.x2
    if call.chip.is_950 and x1.dtype is dt.FLOAT8_E4M3FN and x2.dtype in (dt.FLOAT4_E2M1, _F32):
        raise not_emulated("the product of 8-bit with 4-bit floats")
    floats = (*dt.FLOAT8S, dt.FLOAT4_E2M1) if call.chip.is_950 else ()
    checks.require_dtype((dt.INT8, dt.INT4, *floats), x1, x2)
    are_fp8 = {x1.dtype, x2.dtype} == {dt.FLOAT8_E4M3FN, dt.FLOAT8_E5M2}
    if not (are_fp8 or (call.is_a8w4 and not call.chip.is_950)):
        checks.require_same_dtype(x1, x2)
    if x1.dtype is dt.INT4 and call.x2_scale.rank == 2:
        raise not_emulated("the product of two int4 matrices in groups")
    rows = _rows(call)
    x1_scale, bias = (each and each.dtype for each in (call.x1_scale, call.bias))
    for row in rows:
        scales_fit = x1_scale is row.x1_scale and call.x2_scale.dtype in row.x2_scale
        if scales_fit and bias in (None, *row.bias) and out.dtype in row.out:
            break
    else:
        raise Refusal(
            f"the dtypes of x1's scale, x2's scale, bias and out are ({x1_scale or 'NULL'}, "
            f"{call.x2_scale.dtype}, {bias or 'NULL'}, {out.dtype}); with {x1.dtype} and "
            f"{x2.dtype} they must be {checks.one_of(rows)}"
        )
    checks.require_dtype([_F32], call.x2_offset, call.y_offset)
    message = f"out is {out.dtype}; only int8 takes an offset"
    checks.require(call.x2_offset is None or out.dtype is dt.INT8, message)
    message = "yOffset is needed for int8 times int4, and must be NULL otherwise"
    checks.require(call.is_a8w4 == (call.y_offset is not None), message)


def check_shapes(call: Product, out: TensorArg) -> None:
    x1, x2 = call.x1, call.x2
    checks.require_plain_format(x1, out)
    check_inner_sizes(x1, x2)
    shape = product_shape(x1, x2)
    if not (len(shape) == 2 and out.shape == (shape[0], 1, shape[1])):
        checks.require_shape(shape, out)
    if call.bias is not None:
        _check_bias(call, call.bias, shape)
    if x2.dtype.bits == 4:
        _check_four_bits(call)
    is_by_token = x1.dtype is x2.dtype is dt.INT8 and call.x1_scale and not call.is_blocked
    for operand in () if call.chip.is_950 or is_by_token else (x1, x2):
        if inner_size(operand) > LONGEST_ROW:
            raise Refusal(
                f"{operand.name} is {operand.shape}; the 910B takes at most {LONGEST_ROW} "
                "elements along the axis that is contiguous in memory"
            )
    (
        _check_a8w4_scales
        if call.is_a8w4
        else _check_block_scales
        if call.is_blocked
        else _check_scales
    )(call)
    if x1.is_empty or x2.is_empty:
        message = f"{both_shapes(x1, x2)}; only the 950 takes an empty one, for an empty result"
        checks.require(call.chip.is_950 and 0 in shape[-2:], message)


def inner_size(matrices: TensorArg) -> int:
    return matrices.shape[-2 if is_flipped(matrices) else -1]


def _check_bias(call: Product, bias: TensorArg, shape: Shape) -> None:
    allowed = [shape[-1:]]
    if len(shape) == 3 and call.x1.dtype is not dt.INT4:
        allowed.append((shape[0], 1, shape[2]))
    elif len(shape) == 2 and call.chip.is_950:
        allowed.append((1, shape[1]))
    checks.require_shape_among(allowed, bias)


def _check_four_bits(call: Product) -> None:
    for operand in (call.x1, call.x2):
        message = f"{operand.name} is {operand.shape}; with 4 bits its contiguous axis must be even"
        checks.require(inner_size(operand) % 2 == 0, message)
    if call.x2.dtype is dt.INT4:
        checks.require_rank([2], call.x2)
        checks.require(not is_flipped(call.x1), "with int4, x1 cannot be transposed")


def _check_scales(call: Product) -> None:
    rows, columns = call.x1.shape[-2], call.x2.shape[-1]
    checks.require_shape_among([(columns,), (1,)], call.x2_scale, call.x2_offset)
    checks.require_shape_among([(rows,), *[(1,)] * call.x1.dtype.is_floating], call.x1_scale)
    checks.require(not call.is_mx, "float8_e8m0 scales need one for each 32 elements along k")
    checks.require(not any(call.group_sizes), "groupSize must be 0 with scales of one axis")


def _check_a8w4_scales(call: Product) -> None:
    checks.require_rank([2], call.x1)
    (rows, inner), columns = call.x1.shape, call.x2.shape[-1]
    group = A8W4_GROUP if call.x2_scale.rank == 2 else 0
    if call.group_sizes != (0, 0, group) or inner % (group or 1) or inner > _LONGEST_A8W4_SUM:
        raise Refusal(
            f"k is {inner} and the group sizes are {call.group_sizes}; for int8 times int4 with "
            f"this x2Scale they must be (0, 0, {group}), and k whole groups up to "
            f"{_LONGEST_A8W4_SUM}"
        )
    checks.require_shape_among([(rows, 1), (rows,)], call.x1_scale)
    checks.require_shape_among([(inner // A8W4_GROUP, columns), (columns,)], call.x2_scale)
    checks.require_shape((columns,), call.y_offset)


def _check_block_scales(call: Product) -> None:
    x1, x2 = call.x1, call.x2
    (rows, inner), columns = x1.shape[-2:], x2.shape[-1]
    sizes = (1, 1, MX_GROUP) if call.is_mx else (call.block_rows, BLOCK, BLOCK)
    heights = (1, BLOCK) if x1.dtype.is_floating else (1,)
    given = zip(call.group_sizes, sizes, strict=True)
    if sizes[0] not in heights or any(size not in (0, wanted) for size, wanted in given):
        raise Refusal(
            f"the group sizes are {call.group_sizes}; they must be (1, 1, 32) with float8_e8m0 "
            "scales, and otherwise (1, 128, 128) or, for 8-bit floats, (128, 128, 128)"
        )
    groups = -(-inner // (2 * MX_GROUP if call.is_mx else BLOCK))
    pair = (2,) * call.is_mx
    checks.require_shape((*x1.shape[:-2], -(-rows // sizes[0]), groups, *pair), call.x1_scale)
    checks.require_shape((*x2.shape[:-2], groups, -(-columns // sizes[1]), *pair), call.x2_scale)
    if not call.chip.is_950 and (inner % 512 or columns % 256 or not is_flipped(x2)):
        raise Refusal(
            f"x2 is {x2.shape}; with block scales the 910B needs k a multiple of 512, n one of "
            "256, and x2 transposed"
        )
