"""The output rule and the checks that the reflection, replication and circular paddings share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import Refusal, late_refusal, not_emulated
from aclnn_py.operators.padding.kernels import Mode, pairs

_SIDES = ("left", "right", "top", "bottom", "front", "back")


def check_ranks(axes: int, self: TensorArg, padded: TensorArg, padding: Sequence[int]) -> None:
    checks.require_rank([axes + 1, axes + 2], self)
    if padded.rank != self.rank:
        raise Refusal(
            f"self is {self.shape} and {padded.name} is {padded.shape}; their ranks must match"
        )
    if len(padding) != 2 * axes:
        raise Refusal(
            f"padding has {len(padding)} values; it must have {2 * axes}: "
            f"({', '.join(_SIDES[: 2 * axes])})"
        )


def _sides(self: TensorArg, padding: Sequence[int]) -> Iterator[tuple[str, int, int]]:
    """Each pad in words, its value, and the size of its axis."""
    for position, pad in enumerate(padding):
        words = f"padding[{position}] ({_SIDES[position]}) is {pad} and self is {self.shape}"
        yield words, pad, self.shape[-1 - position // 2]


def check_pads_are_smaller(self: TensorArg, padding: Sequence[int]) -> None:
    for words, pad, size in _sides(self, padding):
        if pad >= size:
            raise Refusal(f"{words}; that pad must be smaller than its axis of {size}")


def check_crops_fit(self: TensorArg, padding: Sequence[int]) -> None:
    """The 950's tiling, which runs at the end of phase one."""
    for words, pad, size in _sides(self, padding):
        if pad < -size:
            raise late_refusal(f"{words}; that pad must be at least {-size}, the whole axis")


def check_wraps_once(mode: Mode, self: TensorArg, padding: Sequence[int]) -> None:
    for words, pad, size in _sides(self, padding):
        if mode == "circular" and not 0 <= pad <= size:
            raise not_emulated(f"{words}: circular padding outside 0..{size}")


def padded_shape(shape: Shape, padding: Sequence[int]) -> Shape:
    first = len(shape) - len(padding) // 2
    sizes = (size + sum(pads) for size, pads in zip(shape[first:], pairs(padding), strict=True))
    return (*shape[:first], *sizes)


def padded_output(chip: Chip, self: TensorArg, padding: Sequence[int], *others: Any) -> Output:
    check_pad_count(self, padding)
    shape = padded_shape(self.shape, padding)
    return Output(tuple(max(size, 0) for size in shape), self.dtype, self.format)


def check_pad_count(self: TensorArg, pad: Sequence[int]) -> None:
    if len(pad) % 2 or len(pad) > 2 * self.rank:
        raise Refusal(
            f"pad is {pad} and self is {self.shape}; "
            f"pad must hold two values each for at most {self.rank} axes"
        )


def check_padded_shape(
    self: TensorArg,
    padded: TensorArg,
    padding: Sequence[int],
    *,
    padded_axes_only: bool = False,
    status: int = checks.INVALID,
) -> None:
    shape = padded_shape(self.shape, padding)
    first = self.rank - len(padding) // 2 if padded_axes_only else 0
    if padded.shape[first:] != shape[first:]:
        rule = f"it must be {shape}"
        if min(shape) < 0:
            rule = "the negative pads crop more than a whole axis"
        raise Refusal(
            f"{padded.name} is {padded.shape}, but self is {self.shape} and padding is "
            f"{tuple(padding)}; {rule}",
            status,
        )


def check_emptiness(
    axes: int, self: TensorArg, padded: TensorArg, *, needs_batch: bool = True
) -> None:
    """For a call in which `self` or `padded` is empty."""
    if 0 in self.shape[1:]:
        raise Refusal(f"self is {self.shape}; only its first axis, the batch, may be empty")
    if needs_batch and self.rank == axes + 1:
        raise Refusal(
            f"self is {self.shape} and {padded.name} is {padded.shape}; "
            f"an empty tensor needs a batch axis, so make them {axes + 2}-D"
        )


def note(mode: Mode) -> str:
    return "no negative pads, and none larger than its axis" if mode == "circular" else ""
