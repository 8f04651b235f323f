"""What an output rule says, and the rules that many families share.

A rule gets the chip and then the `in` and `inout` parameters in the header's order, as phase one
does. It needs no device and judges nothing, since a real card alone decides what it refuses: it
raises a Refusal only where no output follows, as for shapes that do not broadcast.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.arguments import TensorArg


class Output(NamedTuple):
    """A tensor to allocate. Where several dtypes are accepted, `dtype` is torch_npu's choice."""

    shape: Shape
    dtype: DType
    # None for the format of the first input of this rank, or else the rank's usual one.
    format: Format | None = None
    # From "data", `shape` is the largest that the result can be. From "caller", no input decides
    # the shape, and `shape` means nothing.
    shape_from: Literal["inputs", "data", "caller"] = "inputs"
    # From "caller", no input decides the dtype, and `dtype` is PyTorch's default.
    dtype_from: Literal["inputs", "caller"] = "inputs"
    # Only for an output in a private format.
    storage_shape: Shape | None = None
    # False where the call needs the tensor but a flag turns it off, so that it keeps its junk.
    is_filled: bool = True

    def filled_if(self, condition: object) -> Output:
        return self._replace(is_filled=bool(condition))


# For one `out` parameter: a list for a tensor list, and None for an output that is passed as NULL.
Outcome: TypeAlias = Output | list[Output] | None
# Several outputs come as a tuple, in the header's order.
OutputRule: TypeAlias = Callable[..., Outcome | tuple[Outcome, ...]]


def like(tensor: TensorArg, dtype: DType | None = None) -> Output:
    return Output(tensor.shape, dtype or tensor.dtype, tensor.format)


def like_first(chip: Chip, first: TensorArg, *others: Any) -> Output:
    return like(first)


def like_second(chip: Chip, first: Any, second: TensorArg, *others: Any) -> Output:
    """The rule of most gradients, whose `self` follows `gradOutput`."""
    return like(second)


def dtype_of_first(first: TensorArg, *others: Any) -> DType:
    """A default for a `dtype` parameter."""
    return first.dtype


def no_outputs(chip: Chip, *inputs: Any) -> tuple[()]:
    """For an operator that only writes in place."""
    return ()
