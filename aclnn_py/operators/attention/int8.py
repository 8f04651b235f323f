"""Attention for inference over an int8 cache, and with an int8 output."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.inference_call import Call, Quantization
from aclnn_py.operators.attention.options import present
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.refusal import not_emulated

_PER_CHANNEL, _PER_TOKEN = 0, 1


class Scaling(NamedTuple):
    """The scale and the offset of one cache: all of their tensors, or one half."""

    scale: TensorArg
    offset: TensorArg | None
    half: int | None
    is_per_token: bool

    def restore(self, stored: Array, scale: Array, offset: Array | None, sequence: int) -> Array:
        """One sequence's (1, heads, tokens, size), as (stored + offset) * scale."""

        def spread(factors: Array) -> Array:
            factors = factors if self.half is None else factors[self.half]
            if self.is_per_token:
                return factors.reshape(-1, factors.shape[-1], 1)[sequence, : stored.shape[2]]
            return by_channel(factors, stored.shape[1])

        values = stored.astype(np.float32)
        if offset is not None:
            values += spread(offset)
        return np.multiply(values, spread(scale), out=values)


def by_channel(factors: Array, heads: int) -> Array:
    return widen(factors).reshape((heads, 1, -1) if factors.size > 1 else ())


def cache_scalings(call: Call, given: Quantization) -> list[Scaling]:
    """Those of key and value, or none for a cache of floats."""
    rows: list[tuple[TensorArg | None, TensorArg | None, int | None, int]] = [
        (given.key_antiquant_scale, given.key_antiquant_offset, None, given.key_antiquant_mode),
        (
            given.value_antiquant_scale,
            given.value_antiquant_offset,
            None,
            given.value_antiquant_mode,
        ),
    ]
    if not any(present(scale) for scale, *_ in rows):
        rows = [
            (given.antiquant_scale, given.antiquant_offset, half, given.antiquant_mode)
            for half in (0, 1)
        ]
    is_int8 = call.keys[0].dtype is dt.INT8
    checks.require(
        all(bool(present(scale)) == is_int8 for scale, *_ in rows),
        f"key is {call.keys[0].dtype}; an int8 cache needs antiquant scales for key and value, "
        "and no other takes them",
        TILING,
    )
    scalings = []
    for (scale, offset, half, mode), cache in zip(
        rows, (call.keys[0], call.values[0]), strict=True
    ):
        if is_int8 and scale:
            if mode not in (_PER_CHANNEL, _PER_TOKEN):
                raise not_emulated(f"attention with the antiquant mode {mode}")
            scalings.append(Scaling(scale, present(offset), half, mode == _PER_TOKEN))
            _check_scaling(call, scalings[-1], call.cache_sizes(cache).size)
    return scalings


def _check_scaling(call: Call, scaling: Scaling, size: int) -> None:
    scale, batch, tokens = scaling.scale, len(call.row_counts()), max(call.key_counts())
    checks.require_dtype(
        [dt.FLOAT32 if scaling.is_per_token else call.query.dtype], scale, scaling.offset
    )
    checks.require_same_shape(scale, scaling.offset, status=TILING)
    count = scale.size if scaling.half is None else scale.size // 2 * (scale.shape[:1] == (2,))
    if scaling.is_per_token:
        is_valid, rule = (
            scale.shape[-1:] >= (tokens,) and count == batch * scale.shape[-1],
            f"{batch} rows of {tokens} tokens",
        )
    else:
        is_valid, rule = (
            count in (1, call.key_heads * size),
            f"1 or {call.key_heads * size} elements",
        )
    message = f"{scale.name} is {scale.shape}; for each of key and value it needs {rule}"
    checks.require(is_valid, message, TILING)


def check_output_scaling(call: Call, given: Quantization) -> None:
    scale, offset = present(given.quant_scale2), present(given.quant_offset2)
    channels = call.num_heads * call.cache_sizes(call.values[0]).size
    checks.require_dtype([dt.FLOAT32, *{call.query.dtype} & {dt.BFLOAT16}], scale, offset)
    checks.require(
        scale.size in (1, channels) and (offset or scale).shape == scale.shape
        if scale
        else not offset,
        f"the output's scale and offset are {scale} and {offset}; "
        f"the scale needs 1 or {channels} elements, and an offset its shape",
        TILING,
    )


def quantized(out: Array, scale: Array, offset: Array | None) -> Array:
    scaled = out * by_channel(scale, out.shape[1])
    if offset is not None:
        scaled += by_channel(offset, out.shape[1])
    return np.asarray(np.clip(np.rint(scaled), -128, 127))
