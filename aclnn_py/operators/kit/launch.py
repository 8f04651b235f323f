"""What phase one decides: a kernel, and the tensors that it reads and writes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import Refusal, late_refusal

# A kernel gets an array for a tensor, None for None, and a list of arrays for a list.
Operand: TypeAlias = TensorArg | Sequence[TensorArg | None] | None


class Launch(NamedTuple):
    """The work that an executor stands for.

    By default it runs as `kernel(*reads)`, which returns one result per entry of `writes` (a
    tuple if there are several, a list for a tensor list). Each is cast to its output's dtype and
    broadcast into it; the result for a None output is dropped. The arrays in `reads` are read-only
    and keep their own dtype and strides. Floating-point errors are silenced, as on the chip.

    An output with elements that `writes` leaves out gets a ChipMayDifferWarning. Put None in its
    place if the caller has turned it off.
    """

    kernel: Callable[..., Any]
    reads: Sequence[Operand]
    writes: Sequence[Operand]
    # Run as `kernel(*reads, *writes)`, which fills the outputs itself and so saves a copy.
    # An input that shares memory with an output is copied first.
    fills_outputs: bool = False
    # The results' shapes depend on the data. They are written back to the descriptors.
    resizes_outputs: bool = False
    # CANN asks for a workspace even when every tensor is contiguous.
    needs_workspace: bool = False
    # False where CANN refuses to reuse the executor, as for the random-number unit.
    repeatable: bool = True
    # Each element is read before its own result is written, and never after. With `fills_outputs`,
    # an input that is the very same view as an output then needs no copy.
    elementwise: bool = False
    # Phase two answers with this, and nothing runs.
    refusal: Refusal | None = None


# An accepted call that writes nothing, such as one on empty tensors.
NOTHING = Launch(lambda: (), (), ())


def refused_in_phase_two(cause: Refusal) -> Launch:
    """For what only the tiling of a hand-written operator checks, since that runs at the launch."""
    return NOTHING._replace(refusal=late_refusal(str(cause)))


def tensors_in(operands: Sequence[object]) -> list[TensorArg]:
    """Every tensor among the operands, with lists flattened and None left out."""
    tensors = []
    for operand in operands:
        if isinstance(operand, TensorArg):
            tensors.append(operand)
        elif isinstance(operand, list | tuple):
            tensors += [member for member in operand if isinstance(member, TensorArg)]
    return tensors
