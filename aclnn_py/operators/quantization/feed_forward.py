"""A transformer's feed-forward layer, for one expert or many, in floats or quantised."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.elementwise.activations import fast_gelu, gelu, silu
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.matmul.cube import multiply
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.multiplying import integer_product
from aclnn_py.operators.quantization.parameters import WORDS, scale_in

_DTYPES = PerChip((*dt.HALVES, dt.INT8), ())
_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda x: np.maximum(x, 0),
    "gelu": gelu,
    "fastgelu": fast_gelu,
    "silu": silu,
}
_GATED = ("geglu", "swiglu", "reglu")
_MOST_EXPERTS, _LONGEST_SUM = 256, 65535


class _Layer(NamedTuple):
    """One of the two products, as tensors or as arrays."""

    weight: Any
    bias: Any
    # For an int8 input.
    deq_scale: Any
    # For an int8 weight beside a floating input.
    scale: Any
    offset: Any


def _rule(chip: Chip, x: TensorArg, weight1: TensorArg, weight2: TensorArg, *others: Any) -> Output:
    deq_scale = others[5]
    dequantized = dt.BFLOAT16 if deq_scale and deq_scale.dtype is dt.BFLOAT16 else dt.FLOAT16
    return Output(
        (*x.shape[:-1], *weight2.shape[-1:]), dequantized if x.dtype is dt.INT8 else x.dtype
    )


@operator(
    "aclnnFFNV2",
    _rule,
    dtypes=_DTYPES,
    checks="page",
    note="no gated activations; no int4 or grouped weights",
    defaults={"innerPrecise": 0, "tokensIndexFlag": False},
)
def ffn_v2(
    chip: Chip,
    x: TensorArg,
    weight1: TensorArg,
    weight2: TensorArg,
    tokens: Shape | None,
    bias1: TensorArg | None,
    bias2: TensorArg | None,
    scale: TensorArg | None,
    offset: TensorArg | None,
    deq1: TensorArg | None,
    deq2: TensorArg | None,
    scale1: TensorArg | None,
    scale2: TensorArg | None,
    offset1: TensorArg | None,
    offset2: TensorArg | None,
    activation: str,
    precision: int,
    are_totals: bool,
    y: TensorArg,
) -> Launch:
    layers = (
        _Layer(weight1, bias1, deq1, scale1, offset1),
        _Layer(weight2, bias2, deq2, scale2, offset2),
    )
    checks.require_dtype(dtypes_on(chip, _DTYPES), x)
    if activation.lower() in _GATED or weight1.dtype is dt.INT4:
        raise not_emulated(f"{activation} with {weight1.dtype} weights")
    activate = _ACTIVATIONS.get(activation.lower())
    if activate is None:
        raise Refusal(
            f"activation is {activation!r}; it must be {checks.one_of([*_ACTIVATIONS, *_GATED])}"
        )
    takes = precision == 0 or (precision == 1 and x.dtype is not dt.BFLOAT16)
    checks.require(takes, f"innerPrecise is {precision}; it must be 0, or without bfloat16 1")
    ends = _ends_of(x, weight1, tokens, are_totals)
    experts = weight1.shape[:-2]
    hidden = weight1.shape[-1]
    checks.require_shape((*experts, x.shape[-1], hidden), weight1)
    checks.require_shape((*experts, hidden, x.shape[-1]), weight2)
    checks.require(
        0 < min(weight1.shape[-2:]) <= max(weight1.shape[-2:]) <= _LONGEST_SUM,
        f"weight1 is {weight1.shape}; both of its sizes must be 1 to {_LONGEST_SUM}",
    )
    for layer in layers:
        _check_layer(x, layer, y)
    message = "scale and offset are needed for an int8 x, and must be NULL otherwise"
    checks.require(bool(scale) == bool(offset) == (x.dtype is dt.INT8), message)
    checks.require_dtype([dt.FLOAT32], scale, offset)
    checks.require_shape_among([experts or (1,), (*experts, hidden)], scale)
    checks.require_shape(experts or (1,), offset)
    checks.require_output(
        _rule(chip, x, weight1, weight2, tokens, bias1, bias2, scale, offset, deq1), y
    )
    between = y.dtype if precision or x.dtype is dt.INT8 else dt.FLOAT32

    def kernel(rows: Array, *given: Any) -> Array:
        rows = rows.reshape(-1, x.shape[-1])
        result = np.empty(rows.shape, np.float32)
        for expert, (start, end) in enumerate(itertools.pairwise((0, *ends))):
            if start < end:
                *own, factor, shift = (
                    each[expert] if experts and each is not None else each for each in given
                )
                values = activate(
                    round_to(_product(rows[start:end], _Layer(*own[:5]), x.dtype), between)
                )
                if factor is None:
                    values = round_to(values, x.dtype)
                else:
                    values = codes.encode(_requantized(values, factor, shift, y.dtype), dt.INT8)
                result[start:end] = _product(values, _Layer(*own[5:]), x.dtype)
        return result.reshape(y.shape)

    reads = [x, *layers[0], *layers[1], scale, offset]
    return NOTHING if x.is_empty else Launch(kernel, reads, [y], needs_workspace=True)


def _ends_of(x: TensorArg, weight: TensorArg, tokens: Shape | None, are_totals: bool) -> Shape:
    """Where each expert's rows end."""
    checks.require_rank(range(2, checks.MAX_RANK + 1), x)
    checks.require_rank([3 if tokens else 2], weight)
    rows = math.prod(x.shape[:-1])
    if not tokens:
        return (rows,)
    ends = tokens if are_totals else tuple(itertools.accumulate(tokens))
    in_order = [0, *ends] == sorted([0, *ends])
    if not (in_order and ends[-1] == rows and len(ends) == weight.shape[0] <= _MOST_EXPERTS):
        raise Refusal(
            f"expertTokens is {tokens}; it must share x's {rows} rows among weight1's "
            f"{weight.shape[0]} experts, of which there may be {_MOST_EXPERTS}"
        )
    return ends


def _check_layer(x: TensorArg, layer: _Layer, y: TensorArg) -> None:
    is_quantized = x.dtype is dt.INT8
    checks.require_dtype(list(dict.fromkeys((x.dtype, dt.INT8))), layer.weight)
    widens = layer.weight.dtype is not x.dtype
    if (
        bool(layer.deq_scale) != is_quantized
        or not bool(layer.scale) == bool(layer.offset) == widens
    ):
        raise Refusal(
            f"x is {x.dtype} and {layer.weight.name} is {layer.weight.dtype}; deqScale goes with "
            "an int8 x, and antiquantScale and antiquantOffset with int8 weights alone"
        )
    biases = {dt.INT8: dt.INT32, dt.FLOAT16: dt.FLOAT16, dt.BFLOAT16: dt.FLOAT32}
    checks.require_dtype([biases[x.dtype]], layer.bias)
    checks.require_dtype(
        [y.dtype] if y.dtype is dt.BFLOAT16 else (*WORDS, dt.FLOAT32), layer.deq_scale
    )
    checks.require_dtype([x.dtype], layer.scale, layer.offset)
    if layer.scale and layer.scale.rank == layer.weight.rank:
        raise not_emulated("an antiquantScale for each group of rows")
    checks.require_shape((*layer.weight.shape[:-2], layer.weight.shape[-1]), *layer[1:])


def _product(rows: Array, layer: _Layer, dtype: DType) -> Array:
    if dtype is dt.INT8:
        sums = integer_product(rows, layer.weight)
        scales = (
            scale_in(layer.deq_scale) if layer.deq_scale.itemsize == 8 else widen(layer.deq_scale)
        )
        return np.asarray(
            cast(sums if layer.bias is None else sums + layer.bias, dt.FLOAT32) * scales
        )
    weight = cast(layer.weight, dt.FLOAT32)
    if layer.scale is not None:
        shifted = round_to(
            weight + widen(layer.offset), dt.FLOAT16 if dtype is dt.FLOAT16 else dt.FLOAT32
        )
        weight = round_to(shifted * widen(layer.scale), dtype)
    sums = multiply(widen(rows), weight)
    return sums if layer.bias is None else sums + widen(layer.bias)


def _requantized(values: Array, factor: Array, shift: Array, dtype: DType) -> Array:
    """For a float16 result the chip works in float16 throughout."""
    held = functools.partial(round_to, dtype=dt.FLOAT16 if dtype is dt.FLOAT16 else dt.FLOAT32)
    return held(held(held(values) * held(np.asarray(factor))) + held(np.asarray(shift)))
