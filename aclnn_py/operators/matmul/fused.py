"""Products with a transposition or an elementwise step in the same kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.elementwise.activations import gelu
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding, transposed
from aclnn_py.operators.matmul import cube
from aclnn_py.operators.matmul.shapes import both_shapes, product_shape
from aclnn_py.operators.matmul.weight_nz import check_weight
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.parameters import WORDS, offset_in, scale_in

_LONGEST_AXIS = 65535
_AS_GIVEN, _BATCH_SECOND, _SWAPPED = (0, 1, 2), (1, 0, 2), (0, 2, 1)
_PERMUTATIONS = {
    "permX1": _AS_GIVEN,
    "permX2": _AS_GIVEN,
    "permY": _BATCH_SECOND,
    "batchSplitFactor": 1,
}
_STEPS: dict[str, Callable[[Array, Any], Array]] = {
    "": lambda x, _: x,
    "16cast32": lambda x, _: x,
    "relu": lambda x, _: np.maximum(x, 0),
    "gelu_erf": lambda x, _: gelu(x, 0),
    "gelu_tanh": lambda x, _: gelu(x, 1),
    "add": lambda x, other: x + widen(other),
    "mul": lambda x, other: x * widen(other),
}


def _permuted(tensor: TensorArg, order: Shape, allowed: Sequence[Shape]) -> TensorArg:
    checks.require_rank([3], tensor)
    checks.require(
        order in allowed, f"{tensor.name}'s perm is {order}; it must be {checks.one_of(allowed)}"
    )
    return (
        tensor if order == _AS_GIVEN else transposed(tensor, -3 if order == _BATCH_SECOND else -2)
    )


def _transposed_rule(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    bias: TensorArg | None,
    scale: TensorArg | None,
    order1: Shape,
    order2: Shape,
    order: Shape,
    mode: int,
    parts: int,
) -> Output:
    batch, rows, _ = _permuted(x1, order1, (_AS_GIVEN, _BATCH_SECOND)).shape
    columns = _permuted(x2, order2, (_AS_GIVEN, _SWAPPED)).shape[2]
    if scale is not None:
        return Output((rows, 1, batch * columns), dt.INT8)
    return Output(
        (parts, rows, batch * columns // parts) if parts > 1 else (rows, batch, columns), x1.dtype
    )


def _declare_transposed(name: str, dtypes: Sequence[DType], *, is_nz: bool) -> None:
    @operator(
        name,
        _transposed_rule,
        dtypes=dtypes,
        checks="main",
        note="no hifloat8",
        defaults=_PERMUTATIONS,
    )
    def plan(
        chip: Chip,
        x1: TensorArg,
        x2: TensorArg,
        bias: TensorArg | None,
        scale: TensorArg | None,
        order1: Shape,
        order2: Shape,
        order: Shape,
        mode: int,
        parts: int,
        out: TensorArg,
    ) -> Launch:
        wanted = _transposed_rule(chip, x1, x2, bias, scale, order1, order2, order, mode, parts)
        checks.require(order == _BATCH_SECOND, f"permY is {order}; it must be {_BATCH_SECOND}")
        checks.require(bias is None, "bias must be NULL")
        cube.check_dtypes_and_mode(chip, mode, x1)
        checks.require_same_dtype(x1, x2)
        checks.require_dtype([wanted.dtype], out)
        cube.check_not_fractal(x1, out)
        left, right = _permuted(x1, order1, [order1]), _permuted(x2, order2, [order2])
        cube.check_inner_sizes(left, right)
        batch, columns = right.shape[::2]
        if is_nz or x2.format.is_nz:
            checks.require_dtype(dt.HALVES, x2)
            check_weight(3, left, right)
            checks.require(
                1 not in x2.shape[1:], f"x2 is {x2.shape}; in FRACTAL_NZ neither k nor n may be 1"
            )
        if parts < 1 or batch % parts or (scale and parts > 1):
            raise Refusal(
                f"batchSplitFactor is {parts}; it must divide the batch of {batch}, and be 1 with "
                "a scale"
            )
        if scale is not None:
            checks.require_dtype([dt.FLOAT16], x1)
            checks.require_dtype(WORDS, scale)
            checks.require_shape((batch * columns,), scale)
        if not chip.is_950:
            _check_limits_of_910b(left, right, order1, order2, bool(scale), parts)
        checks.require_shape((batch, *left.shape[1:]), left, status=checks.LATE)
        checks.require_shape(wanted.shape, out, status=checks.LATE)
        precision = cube.precision_of(chip, mode, left, right, x1.dtype, has_bias=True)

        def kernel(first: Array, second: Array, words: Array | None) -> Array:
            products = cube.multiply(precision.operand(first), precision.operand(second))
            result = (
                products.reshape(parts, -1, *products.shape[1:]).swapaxes(1, 2).reshape(out.shape)
            )
            if words is None:
                return result
            return codes.encode(result * scale_in(words) + offset_in(words, None), dt.INT8)

        return NOTHING if out.is_empty else decoding(Launch(kernel, [left, right, scale], [out]))


_declare_transposed("aclnnTransposeBatchMatMul", dt.FLOATS, is_nz=False)
_declare_transposed("aclnnTransposeBatchMatMulWeightNz", dt.HALVES, is_nz=True)


def _check_limits_of_910b(
    left: TensorArg, right: TensorArg, order1: Shape, order2: Shape, has_scale: bool, parts: int
) -> None:
    batch, inner, columns = right.shape
    is_plain = order1 == _BATCH_SECOND and not has_scale and parts == 1
    if order2 == _SWAPPED and not is_plain:
        raise Refusal(
            f"the 910B takes permX2 {_SWAPPED} only with permX1 {_BATCH_SECOND}, no scale and no "
            "split"
        )
    row = 0 if is_plain else inner * (batch if order1 == _BATCH_SECOND else 1)
    if max(batch, row, columns * (batch if has_scale else 1)) > _LONGEST_AXIS:
        raise Refusal(
            f"{both_shapes(left, right)}, once permuted; on the 910B the batch, and a row of each "
            f"tensor in memory, may have {_LONGEST_AXIS} elements"
        )


def _fused_rule(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    bias: TensorArg | None,
    x3: TensorArg | None,
    step: str | None,
    mode: int,
) -> Output:
    return Output(product_shape(x1, x2), dt.FLOAT32 if step == "16cast32" else x1.dtype)


@operator(
    "aclnnFusedMatmul",
    _fused_rule,
    dtypes=PerChip((), dt.FLOATS),
    checks="main",
    defaults={"fusedOpType": ""},
)
def fused_matmul(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    bias: TensorArg | None,
    x3: TensorArg | None,
    step: str | None,
    mode: int,
    y: TensorArg,
) -> Launch:
    checks.require(chip.is_950, "only the 950 has this operator")
    if step is None or step not in _STEPS:
        raise Refusal(f"fusedOpType is {step!r}; it must be {checks.one_of(map(repr, _STEPS))}")
    is_gelu, is_binary = step.startswith("gelu"), step in ("add", "mul")
    cube.check_dtypes_and_mode(chip, mode, x1)
    takes_float32 = mode == CubeMathType.USE_HF32 and not is_gelu and step != "16cast32"
    checks.require(
        takes_float32 or x1.dtype is not dt.FLOAT32,
        "float32 needs cubeMathType 3, and no GELU or cast",
    )
    checks.require_same_dtype(x1, x2, x3)
    checks.require_dtype((x1.dtype, dt.FLOAT32), bias)
    checks.require_plain_format(x1, x2, bias, x3, y)
    checks.require_rank(range(2, 7), x1, x2)
    checks.require_shape((*x1.shape[:-2], x1.shape[-1], x2.shape[-1]), x2)
    checks.require_output(_fused_rule(chip, x1, x2, bias, x3, step, mode), y)
    checks.require(
        is_binary == bool(x3) and not (is_gelu and bias),
        '"add" and "mul" alone take x3, and need it; GELU takes no bias',
    )
    checks.require_shape_among([y.shape[-1:], (1, y.shape[-1])], bias)
    checks.require_shape_among([y.shape, y.shape[-2:], (1, *y.shape[-2:])], x3)
    checks.require(
        not (x1.is_empty or x2.is_empty),
        f"{both_shapes(x1, x2)}; neither may be empty",
        checks.LATE,
    )
    precision = cube.precision_of(chip, mode, x1, x2, y.dtype, has_bias=True)

    def kernel(left: Array, right: Array, addend: Array | None, other: Array | None) -> Array:
        sums = cube.multiply(precision.operand(left), precision.operand(right))
        if addend is not None:
            sums += widen(addend)
        return _STEPS[step](sums, other).reshape(y.shape)

    return Launch(kernel, [x1, x2, bias, x3], [y])
