"""What the samples of the paddings share. The references map each index on its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    LATE,
    changed,
    nulls,
    refused,
    relabelled,
    tensor,
    unemulated,
)

_SOURCE_INDEX: dict[str, Callable[[int, int], int]] = {
    "Reflection": lambda i, size: abs(i) if i < size else 2 * (size - 1) - i,
    "Replication": lambda i, size: min(max(i, 0), size - 1),
    "Circular": lambda i, size: i % size,
}
SIZES = (3, 4, 5)
PADS = (2, 1, 0, 3, 1, 2)


def sources(kind: str, shape: Shape, padding: Sequence[int]) -> tuple[Array, ...]:
    """For each element of the padded tensor, the index of the one that it copies."""
    axes = [list(range(size)) for size in shape]
    for k in range(len(padding) // 2):
        size = shape[-1 - k]
        positions = range(-padding[2 * k], size + padding[2 * k + 1])
        axes[-1 - k] = [_SOURCE_INDEX[kind](i, size) for i in positions]
    return np.ix_(*axes)


def padded(shape: Shape, padding: Sequence[int]) -> Shape:
    growth = [sum(padding[2 * k : 2 * k + 2]) for k in reversed(range(len(shape)))]
    return tuple(size + more for size, more in zip(shape, growth, strict=True))


def kind_and_axes(op: str) -> tuple[str, int]:
    kind, _, rest = op.removeprefix("aclnn").partition("Pad")
    return kind, int(rest[0])


def common_cases(
    call: Callable[..., Case], kind: str, axes: int, chip: Chip, dtypes: Sequence[DType]
) -> Iterator[Case]:
    sizes, pads = SIZES[-axes:], PADS[: 2 * axes]
    for dtype in dtypes:
        yield call((2, 2, *sizes), pads, dtype)
    yield call((2, *sizes), pads)
    yield call((2, *sizes), (0,) * 2 * axes)
    yield call((1, 1, *(9,) * axes), (8,) * 2 * axes)
    yield call((0, 2, *sizes), pads)
    if kind != "Circular" and chip.is_950 and axes == 3:
        yield call((2, *sizes), (-1, 3, 2, -2, -1, -1))
    plain = call((2, 2, *sizes), pads)
    result = "out" if "out" in plain.args else "gradOutput"
    yield changed(plain, 161002, "too few pads", padding=list(pads[1:]))
    yield changed(plain, 161002, "the pads do not give that shape", padding=[1] * 2 * axes)
    yield changed(plain, 161002, "dtypes differ", self=tensor((2, 2, *sizes), "float16"))
    yield changed(plain, 161002, "formats differ", self=tensor((2, 2, *sizes), format="NHWC"))
    yield changed(call(sizes, pads), 161002, "no channel axis")
    yield changed(call((2, 0, *sizes), pads), 161002, "no channels")
    if kind == "Reflection":
        yield changed(call((2, *sizes), (5, *pads[1:])), 161002, "a pad as large as its axis")
    if kind == "Circular":
        yield unemulated(call((2, *sizes), (-1, *pads[1:])), "a crop")
        yield relabelled(plain, self="NC1HWC0")
    elif chip.is_950 and axes == 3:
        yield changed(call((2, *sizes), (-6, 4, 0, 0, 0, 0)), LATE, "a crop past the whole axis")
    if axes == 3:
        yield refused(call((0, *sizes), pads), "empty, with no batch axis")
    spec = plain.args[result].spec
    flatter = tensor(spec.shape[1:], format=spec.format)
    yield refused(plain, "ranks differ", **{result: flatter})
    if result == "out" or (kind, axes) != ("Circular", 3):
        yield changed(plain, 161001, "no padding", padding=None)
    else:
        yield from nulls(plain, *plain.args, status=LATE)
