"""Where random numbers come from, and how a dropout mask stores them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen

Draw: TypeAlias = Callable[..., Array]

_MASK_ALIGNMENT = 128


def generator(seed: int, offset: int) -> np.random.Generator:
    """A stream of its own for each seed and offset.

    Callers advance the offset by what the chip's generator would use up, which says nothing of
    ours. So it is part of the key, and streams cannot overlap.
    """
    key = np.array([seed % 2**64, offset % 2**64], np.uint64)
    return np.random.Generator(np.random.Philox(key=key))


def drawing(
    draw: Draw, seed: int, offset: int, out: TensorArg, *reads: TensorArg, repeatable: bool = True
) -> Launch:
    """Fill `out` with `draw(generator, *reads)`.

    The 910B draws some distributions in a unit of its own, whose executors are not repeatable.
    """

    def kernel(*arrays: Array) -> Array:
        return np.asarray(draw(generator(seed, offset), *map(widen, arrays)))

    return NOTHING if out.is_empty else Launch(kernel, reads, [out], repeatable=repeatable)


def check_probability(name: str, value: float) -> None:
    checks.require(not (value < 0 or value > 1), f"{name} is {value}; it must be in 0..1")


def mask_bytes(count: int) -> int:
    """The size of a mask for `count` elements: a bit each, in whole blocks."""
    return -(-count // _MASK_ALIGNMENT) * _MASK_ALIGNMENT // 8


def draw_mask(random: np.random.Generator, size: int, drop_probability: float) -> Array:
    return np.packbits(random.random(8 * size, np.float32) >= drop_probability, bitorder="little")


def apply_mask(values: Array, mask: Array, scale: float) -> Array:
    """`values` times `scale` where the mask's bit is set, and 0 elsewhere."""
    kept = np.unpackbits(mask.ravel(), count=values.size, bitorder="little").view(np.bool_)
    return np.where(kept.reshape(values.shape), widen(values) * np.float32(scale), np.float32(0))
