"""Samples of the products with a transposition or an elementwise step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    absent,
    accepted,
    changed,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz, values_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.formulas import gelu
from aclnn_py.operators.quantization.samples.judging import rounds, unpack_words, words


def _transposed(call: Arguments) -> Expected:
    left, right = call.x1.transpose(call.permX1), values_of(call, "x2").transpose(call.permX2)
    products = left @ right
    values = np.stack(
        [np.concatenate(list(part), axis=1) for part in np.split(products, call.batchSplitFactor)]
    )
    values = values.reshape(call.out.shape)
    if call.scale is None:
        return {"out": Close(values, left.shape[-1], call.cubeMathType)}
    scale, offset = unpack_words(call.scale)
    return {"out": rounds(call, "out", values * scale + offset)}


def _transposed_cases(
    chip: Chip, dtypes: Sequence[DType], weight: Callable[[Shape, DType], TensorCase]
) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16) -> Case:
        operands = {
            "x1": tensor((3, 4, 16), dtype),
            "x2": weight((4, 16, 8), dtype),
            "bias": None,
            "scale": None,
        }
        orders = {"permX1": [1, 0, 2], "permX2": [0, 1, 2], "permY": [1, 0, 2]}
        return valid(
            **operands, **orders, cubeMathType=0, batchSplitFactor=1, out=tensor((3, 4, 8), dtype)
        )

    yield from sweep(make, dtypes)
    base = make()
    batch_first = accepted(
        base, "the batch comes first", x1=tensor((4, 3, 16), "float16"), permX1=[0, 1, 2]
    )
    yield batch_first
    swapped = {"x2": weight((4, 8, 16), dt.FLOAT16), "permX2": [0, 2, 1]}
    yield accepted(base, "x2 is transposed", **swapped)
    yield changed(batch_first, 0 if chip.is_950 else INVALID, "x2 alone is transposed", **swapped)
    yield accepted(base, "two parts", batchSplitFactor=2, out=tensor((2, 3, 16), "float16"))
    narrow = accepted(
        base, "int8 results", scale=words([4.0] * 32, 2), out=tensor((3, 1, 32), "int8")
    )
    yield narrow
    yield retyped(narrow, x1="bfloat16", x2="bfloat16")
    yield retyped(narrow, scale="float32")
    yield reshaped(narrow, scale=(8,))
    for name, value in (
        ("permX1", [2, 1, 0]),
        ("permY", [0, 1, 2]),
        ("batchSplitFactor", 3),
        ("bias", tensor(8, "float16")),
    ):
        yield refused(base, f"another {name}", **{name: value})
    yield reshaped(base, x1=(3, 16))
    yield reshaped(base, LATE, x1=(3, 1, 16))
    yield retyped(base, x2="bfloat16")
    yield retyped(base, out="float32")
    yield reshaped(base, LATE, out=(4, 3, 8))
    yield refused(base, "one column in tiles", x2=in_nz((4, 16, 1), "float16"))
    if not chip.is_950:
        yield refused(base, "long rows", x2=weight((4, 16, 65536), dt.FLOAT16))


samples("aclnnTransposeBatchMatMul", _transposed)(
    lambda chip: _transposed_cases(chip, dt.FLOATS, tensor)
)
samples("aclnnTransposeBatchMatMulWeightNz", _transposed)(
    lambda chip: _transposed_cases(chip, dt.HALVES, in_nz)
)


def _fused(call: Arguments) -> Expected:
    values, step = call.x1 @ call.x2 + (0 if call.bias is None else call.bias), call.fusedOpType
    if step in ("add", "mul"):
        values = values + call.x3 if step == "add" else values * call.x3
    elif step.startswith("gelu"):
        values = gelu(values, "tanh" in step)
    elif step == "relu":
        values = values.clip(0)
    return {"y": Close(values, call.x1.shape[-1], call.cubeMathType)}


@samples("aclnnFusedMatmul", _fused)
def fused_matmul(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16) -> Case:
        operands = {
            "x1": tensor((2, 3, 16), dtype),
            "x2": tensor((2, 16, 8), dtype),
            "bias": tensor(8),
            "x3": None,
        }
        return valid(**operands, fusedOpType="relu", cubeMathType=3, y=tensor((2, 3, 8), dtype))

    base = make()
    if not chip.is_950:
        yield absent(base)
        return
    yield from sweep(make, dt.FLOATS)
    yield from (
        accepted(base, step, fusedOpType=step, bias=None) for step in ("", "gelu_erf", "gelu_tanh")
    )
    yield accepted(base, "a float32 result", fusedOpType="16cast32", y=tensor((2, 3, 8)))
    for step in ("add", "mul"):
        binary = accepted(base, step, fusedOpType=step, x3=tensor((3, 8), "float16"))
        yield binary
    yield refused(base, "an unknown step", fusedOpType="tanh")
    yield refused(base, "no x3", fusedOpType="add")
    yield refused(make(dt.FLOAT32), "float32 in full", cubeMathType=0)
    yield from (retyped(binary, **{name: "bfloat16"}) for name in ("x2", "bias", "y"))
    yield from (reshaped(binary, **{name: (5,)}) for name in ("x1", "bias", "x3"))
    yield reshaped(base, x2=(1, 16, 8))
    yield relabelled(base, x2="FRACTAL_NZ")
    yield reshaped(base, LATE, "no rows", x1=(2, 0, 16), y=(2, 0, 8))
