"""Where random numbers come from, and how a dropout mask stores them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, Operand, tensors_in
from aclnn_py.operators.kit.numerics import widen

# A seed and an offset. Under graph capture they change from replay to replay, so the Tensor forms
# take two tensors, and a number that is added to the second.
State: TypeAlias = Sequence[Any]

_MASK_ALIGNMENT = 128


def generator(seed: int, offset: int, skipped_bytes: int = 0) -> np.random.Generator:
    """A stream of its own for each seed and offset.

    Callers advance the offset by what the chip's generator would use up, which says nothing of
    ours. So it is part of the key, and streams cannot overlap. It can start at a later byte of
    the mask that `draw_mask` would draw.
    """
    key = np.array([seed % 2**64, offset % 2**64], np.uint64)
    return np.random.Generator(np.random.Philox(counter=skipped_bytes, key=key))


def seeded(
    kernel: Callable[..., Any],
    state: State,
    reads: Sequence[Operand],
    writes: Sequence[Operand],
    repeatable: bool = True,
) -> Launch:
    """A launch of `kernel(generator, *reads)`.

    The 910B draws some distributions in a unit of its own, whose executors are not repeatable.
    """
    tensors = tensors_in(state)
    checks.require_dtype((dt.INT64, dt.UINT64), *tensors)
    for each in tensors:
        checks.require(not each.is_empty, f"{each.name} is empty; it must hold one number")

    def run(held: list[Array], *arrays: Array) -> Any:
        seed, *offsets = (*(each.item(0) for each in held), *state[len(held) :])
        return kernel(generator(seed, sum(offsets)), *arrays)

    return Launch(run, [tensors, *reads], writes, repeatable=repeatable)


def drawing(
    draw: Callable[..., Array],
    state: State,
    out: TensorArg,
    *reads: TensorArg,
    repeatable: bool = True,
) -> Launch:
    """Fill `out` with `draw(generator, *reads)`, where the reads are widened."""

    def kernel(random: np.random.Generator, *arrays: Array) -> Array:
        return np.asarray(draw(random, *map(widen, arrays)))

    return NOTHING if out.is_empty else seeded(kernel, state, reads, [out], repeatable)


def check_probability(name: str, value: float) -> None:
    checks.require(not (value < 0 or value > 1), f"{name} is {value}; it must be in 0..1")


def mask_bytes(count: int) -> int:
    """The size of a mask for `count` elements: a bit each, in whole blocks."""
    return -(-count // _MASK_ALIGNMENT) * _MASK_ALIGNMENT // 8


def draw_mask(random: np.random.Generator, size: int, drop_probability: float) -> Array:
    return np.packbits(random.random(8 * size, np.float32) >= drop_probability, bitorder="little")


def kept_by(mask: Array, shape: Shape) -> Array:
    bits = np.unpackbits(mask.ravel(), count=math.prod(shape), bitorder="little")
    return bits.view(np.bool_).reshape(shape)


def apply_mask(values: Array, mask: Array, scale: float) -> Array:
    """`values` times `scale` where the mask's bit is set, and 0 elsewhere."""
    return np.where(kept_by(mask, values.shape), widen(values) * np.float32(scale), np.float32(0))
