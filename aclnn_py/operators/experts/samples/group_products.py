"""The reference of grouped products."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import TensorCase
from aclnn_py.operators.kit.sampling.cases import tensor, tensor_of
from aclnn_py.operators.kit.sampling.encoded import values_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, summed
from aclnn_py.operators.kit.sampling.formulas import fast_gelu, silu, tanh_gelu
from aclnn_py.operators.kit.sampling.loops import known_values

ACTIVATIONS: dict[int, Callable[[Array], Any]] = {
    0: lambda x: x,
    1: lambda x: x * (x > 0),
    2: tanh_gelu,
    4: fast_gelu,
    5: silu,
}


def floats_of(scales: Array) -> Array:
    """A 64-bit word holds a float32 in its low half."""
    return scales.astype(np.uint32).view(np.float32) if scales.dtype.kind in "iu" else scales


def words(shape: tuple[int, ...]) -> TensorCase:
    """Scales that the 19 bits of a word hold exactly."""
    return tensor_of(((known_values(shape) + 3) / 128).astype(np.float32).view(np.uint32), "int64")


def in_int4(*shape: int) -> TensorCase:
    """Eight to an int32. The offset keeps the generic tests from making a strided view of it."""
    return tensor((*shape[:-1], shape[-1] // 8), "int32", between=(-(2**31), 2**31), offset=8)


def grouped_product(call: Arguments) -> Expected:
    def given(name: str, otherwise: Any = None) -> Any:
        value = getattr(call, name, None)
        return otherwise if value is None else value

    name = "out" if given("out") else "y"
    xs, outs, ends, weights = (
        call.x,
        [out.copy() for out in call[name]],
        given("groupListOptional"),
        call.weight,
    )
    if len(weights) == 1:
        weights = [values_of(call, "weight", int32_as_int4=True)]
    if call.dtype_of("x") is dt.INT32:
        xs = [values_of(call, "x", int32_as_int4=True)]
    is_split = call.dtype_of("x") is dt.INT8 and call.dtype_of("weight") is dt.INT32
    is_stacked, numbers = weights[0].ndim == 3, range(len(xs))
    if ends is not None and len(xs) == 1:
        kind = given("groupListType", 0)
        numbers, ends = np.transpose(ends) if kind == 2 else (range(len(ends)), ends)
        ends = np.cumsum(ends) if kind else ends
    else:
        ends = np.cumsum([len(x) for x in xs])
    for number, start, end in zip(numbers, [0, *ends], ends, strict=False):
        if given("groupType") == 2:
            target = outs[0][number] if len(weights) == 1 else outs[number]
            target[...] = xs[0][:, start:end] @ (
                weights[0][start:end] if len(weights) == 1 else weights[number]
            )
            continue
        bias, scale, factor, shift = (
            (each[0] if is_stacked else each)[number]
            if (each := given(f"{part}Optional"))
            else None
            for part in ("bias", "scale", "antiquantScale", "antiquantOffset")
        )
        weight = (weights[0] if is_stacked else weights)[number] * 1.0
        if factor is not None and shift is not None:
            width = weight.shape[1]
            blocks = np.arange(len(weight)) * (factor.size // width) // len(weight)
            weight = (weight + shift.reshape(-1, width)[blocks]) * factor.reshape(-1, width)[blocks]
        if scale is not None and scale.ndim == 2:
            weight, scale = weight * np.repeat(floats_of(scale), len(weight) // len(scale), 0), None
        result = ((xs[0][start:end] if len(xs) == 1 else xs[number]) - 8 * is_split) @ weight
        if bias is not None and (bias.dtype.kind == "i" or is_split):
            result, bias = result + bias, None
        if scale is not None:
            result *= floats_of(scale)
        if by_row := given("perTokenScaleOptional"):
            result *= by_row[0][start:end, None]
        result = ACTIVATIONS[given("actType", 0)](result + (0 if bias is None else bias))
        target = outs[0][start:end] if call.splitItem > 1 else outs[number]
        target[...] = (
            np.clip(np.rint(result), -128, 127) if call.dtype_of(name) is dt.INT8 else result
        )
    return {name: [summed(call, name, out, max(xs[0].shape[-1], 2)) for out in outs]}
