"""One call of an operator, with the status that it should get."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from aclnn_py.binding.specs import TensorSpec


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

    def tensors(self) -> list[TensorCase]:
        groups = (
            value if isinstance(value, list | tuple) else [value] for value in self.args.values()
        )
        return [member for group in groups for member in group if isinstance(member, TensorCase)]
