"""One call of an operator, with the status that it should get."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from aclnn_py.abi.specs import TensorSpec
from aclnn_py.abi.status import Status

NOT_EMULATED = int(Status.INNER_FIND_KERNEL_ERROR)
# Over all of a case's tensors. Past this, the float64 references would take too long.
MAX_ELEMENTS = 1 << 24


@dataclass(frozen=True)
class TensorCase:
    """A tensor argument and how to fill it.

    `data` holds the view's values, as nested lists or an array. Without it they are drawn from
    `between` (the upper bound is excluded), by default -2..2 for floats and -9..9 for integers.
    `same_as` names an earlier parameter whose tensor is passed again, to test aliasing.
    """

    spec: TensorSpec
    data: Any = None
    between: tuple[float, float] | None = None
    same_as: str | None = None
    # The operator takes no other strides here, so the sample is not tried as a strided view.
    dense: bool = False


@dataclass(frozen=True)
class Case:
    """`args` holds every parameter by its header name, with a TensorCase for each tensor."""

    op: str
    args: dict[str, Any] = field(hash=False)
    status: int = 0
    why: str = ""
    # The chip whose rules give `status`; None if they are the same on both.
    soc: str | None = None
    # Whether to run an accepted call and judge its values.
    values: bool = True
    seed: int = 0
    # The status of the first wait after an accepted call, if its kernel must fault.
    fault: int = 0
    # The vendor accepts these outputs although the operator's rule gives others.
    lenient: bool = False

    @property
    def is_emulator_only(self) -> bool:
        """A chip would accept it, or would be left unusable by its fault."""
        return self.status == NOT_EMULATED or bool(self.fault)

    def tensors(self) -> list[TensorCase]:
        groups = (
            value if isinstance(value, list | tuple) else [value] for value in self.args.values()
        )
        return [member for group in groups for member in group if isinstance(member, TensorCase)]
