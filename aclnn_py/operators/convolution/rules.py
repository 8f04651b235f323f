"""Checks that a convolution and its gradient share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.status import Status
from aclnn_py.operators.convolution.geometry import Axes, Axis
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import INVALID, one_of
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, not_emulated

RANKS = (3, 4, 5)
MAX_GROUPS = 65535
# What the forward operators return when they cannot plan their kernel.
NO_KERNEL = Status.RUNTIME_ERROR
_MODES = ("KEEP_DTYPE", "ALLOW_FP32_DOWN_PRECISION", "USE_FP16", "USE_HF32", "USE_FP32_ADD")


def accepted_dtypes(chip: Chip, with_e4m3: bool) -> Sequence[DType]:
    if not chip.is_950:
        return dt.FLOATS
    return (*dt.FLOATS, dt.HIFLOAT8, dt.FLOAT8_E4M3FN) if with_e4m3 else (*dt.FLOATS, dt.HIFLOAT8)


def require_cube_math_type(value: int, highest: int) -> None:
    if not 0 <= value <= highest:
        modes = one_of(f"{number} ({name})" for number, name in enumerate(_MODES[: highest + 1]))
        raise Refusal(f"cubeMathType is {value}; it must be {modes}")


def require_at_least(lowest: int, name: str, values: Sequence[int], status: int = INVALID) -> None:
    if any(value < lowest for value in values):
        raise Refusal(f"{name} is {list(values)}; every entry must be at least {lowest}", status)


def require_length(lengths: Sequence[int], name: str, values: Sequence[int]) -> None:
    """`lengths` starts with the number of spatial axes."""
    if len(values) not in lengths:
        message = (
            f"{name} is {list(values)}; "
            f"for a {lengths[0]}-D convolution its length must be {one_of(lengths)}"
        )
        if len(values) == 1:
            message += f" (one entry is not repeated: pass {list(values) * lengths[0]})"
        raise Refusal(message)


def require_same_rank(first: TensorArg, *others: TensorArg) -> None:
    for other in others:
        if other.rank != first.rank:
            raise Refusal(
                f"{first.name} is {first.shape} and {other.name} is {other.shape}; "
                "their ranks must match"
            )


def require_positive_groups(groups: int) -> None:
    if groups < 1:
        raise Refusal(f"groups is {groups}; it must be at least 1")


def require_narrow_channels(narrow: TensorArg, weight: TensorArg) -> None:
    if narrow.shape[1] != weight.shape[0]:
        raise Refusal(
            f"{narrow.name} is {narrow.shape} and weight is {weight.shape}; {narrow.name}'s "
            f"{narrow.shape[1]} channels must equal weight's dim 0, {weight.shape[0]}"
        )


def require_wide_channels(wide: TensorArg, weight: TensorArg, groups: int) -> None:
    if wide.shape[1] != weight.shape[1] * groups:
        raise Refusal(
            f"{wide.name} is {wide.shape}, weight is {weight.shape} and groups is {groups}; "
            f"{wide.name}'s {wide.shape[1]} channels must equal weight's dim 1 times groups, "
            f"{weight.shape[1] * groups}"
        )


def require_even_groups(weight: TensorArg, groups: int, status: int = INVALID) -> None:
    if weight.shape[0] % groups:
        raise Refusal(
            f"weight is {weight.shape} and groups is {groups}; "
            f"weight's dim 0, {weight.shape[0]}, must be a multiple of groups",
            status,
        )


def require_few_groups(groups: int, status: int) -> None:
    if groups > MAX_GROUPS:
        raise Refusal(f"groups is {groups}; the limit is {MAX_GROUPS}", status)


def require_kernel_fits(wide: TensorArg, axis: Axis, status: int = INVALID) -> None:
    if axis.room < 0:
        raise Refusal(
            f"{wide.name} is {wide.shape}; its {axis.name} with padding, {axis.room + axis.span}, "
            f"must be at least the {axis.span} that a kernel of {axis.kernel} spans at dilation "
            f"{axis.dilation}",
            status,
        )


def warn_past_documented_limits(axes: Axes, **limits: int) -> None:
    """For kernels whose source is closed: the vendor's manual is all that tells of their limits."""
    for axis in axes:
        for attribute, limit in limits.items():
            if getattr(axis, attribute) > limit:
                chip_may_differ(
                    f"the {axis.name} {attribute} is {getattr(axis, attribute)}, and the vendor "
                    f"documents at most {limit}: the chip may refuse this convolution"
                )
                return


def eight_bit_launch(reads: Sequence[TensorArg], out: TensorArg | None) -> Launch:
    """Phase one succeeds, as it does on the chip, and phase two says that we cannot go on."""

    def refuse(*_: object) -> NoReturn:
        raise not_emulated(f"the arithmetic of a convolution in {reads[0].dtype}")

    return Launch(refuse, reads, [out], fills_outputs=True)
