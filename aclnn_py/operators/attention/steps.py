"""Single steps of attention that is not fused."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like, like_first
from aclnn_py.operators.kit.registry import operator


@operator(
    "aclnnMaskedSoftmaxWithRelPosBias",
    like_first,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"scaleValue": 1.0, "innerPrecisionMode": 0},
    unlisted_on="950",
)
def windowed_softmax(
    chip: Chip,
    x: TensorArg,
    mask: TensorArg | None,
    bias: TensorArg,
    scale: float,
    precision: int,
    out: TensorArg,
) -> Launch:
    """x is (B, W, N, S1, S2), or has B and W as one axis. Windows have a mask, and heads a bias."""
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, mask, bias, out)
    checks.require_rank([4, 5], x, status=TILING)
    checks.require_output(like(x), out, status=TILING)
    heads, *plane = x.shape[-3:]
    windows = x.shape[1] if x.rank == 5 else sum(mask.shape[mask.rank == 5 :][:1]) if mask else 1
    for tensor, fronts in (
        (bias, [(heads,), (1, heads), (1, 1, heads)]),
        (mask, [(windows,), (windows, 1), (1, windows, 1)]),
    ):
        if tensor:
            shapes = [(*front, *plane) for front in fronts]
            message = f"{tensor.name} is {tensor.shape}; it must be {checks.one_of(shapes)}"
            checks.require(tensor.shape in shapes, message, TILING)
    message = f"x is {x.shape}; it must not be empty, and must hold whole sets of {windows} windows"
    checks.require(x.size and windows and math.prod(x.shape[:-3]) % windows == 0, message, TILING)

    def kernel(scores: Array, masks: Array | None, biases: Array) -> Array:
        scores = widen(scores).reshape(-1, windows, heads, *plane) * np.float32(scale)
        if masks is not None:
            scores += widen(masks).reshape(windows, 1, *plane)
        scores += widen(biases).reshape(heads, *plane)
        scores -= scores.max(axis=-1, keepdims=True)
        powers = np.exp(scores, out=scores)
        powers /= powers.sum(axis=-1, keepdims=True)
        return powers.reshape(out.shape)

    return Launch(kernel, [x, mask, bias], [out])


def _heads_rule(chip: Chip, qkv: TensorArg, bias: TensorArg, heads: int) -> tuple[Output, ...]:
    checks.require(
        qkv.rank == 3 and heads > 0 and qkv.shape[2] % (3 * heads) == 0,
        f"qkv is {qkv.shape}; it must be (batch, tokens, 3 * heads * size), and numHeads is "
        f"{heads}",
        TILING,
    )
    batch, tokens, width = qkv.shape
    return (Output((batch, heads, tokens, width // (3 * heads)), qkv.dtype),) * 3


@operator("aclnnTransformBiasRescaleQkv", _heads_rule, out=3, dtypes=dt.FLOATS, checks="main")
def split_into_heads(
    chip: Chip, qkv: TensorArg, bias: TensorArg, heads: int, *outputs: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, qkv)
    checks.require_same_dtype(qkv, bias, *outputs)
    wanted, *_ = _heads_rule(chip, qkv, bias, heads)
    checks.require_shape(qkv.shape[2:], bias, status=TILING)
    checks.require_output(wanted, *outputs, status=TILING)

    def kernel(values: Array, biases: Array) -> tuple[Array, ...]:
        parts = (widen(values) + widen(biases)).reshape(*qkv.shape[:2], 3, heads, -1)
        query, key, value = parts.transpose(2, 0, 3, 1, 4)
        return query / np.sqrt(np.float32(wanted.shape[3])), key, value

    return NOTHING if qkv.is_empty else Launch(kernel, [qkv, bias], outputs)
