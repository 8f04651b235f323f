"""All that we know of one operator, but for its samples."""

from __future__ import annotations

import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import OutputRule

_VARARGS_FLAG = 0x04  # inspect.CO_VARARGS, without the slow import

Role: TypeAlias = Literal["in", "out", "inout"]
# Whose checks are reproduced: all or the main ones of the vendor's source, those that its page
# gives where we have no source, or a user's own.
Coverage: TypeAlias = Literal["all", "main", "page", "user"]


class PerChip(NamedTuple):
    """Dtypes that differ between the chips. None at all means that the chip lacks the operator."""

    on_910b: Sequence[DType]
    on_950: Sequence[DType]


DTypes: TypeAlias = Sequence[DType] | PerChip


def dtypes_on(chip: Chip, dtypes: DTypes) -> Sequence[DType]:
    if isinstance(dtypes, PerChip):
        return dtypes.on_950 if chip.is_950 else dtypes.on_910b
    return dtypes


class Record(NamedTuple):
    """`roles` and `nullable` have an entry for each parameter. `operator` explains the rest."""

    signature: Signature
    roles: tuple[Role, ...]
    # None only for a user's operator that was registered without one.
    rule: OutputRule | None
    plan: Callable[..., Launch]
    nullable: tuple[bool, ...]
    dtypes: DTypes
    checks: Coverage
    note: str = ""
    defaults: Mapping[str, Any] = {}
    unlisted_on: str = ""

    def names_of(self, *roles: Role) -> list[str]:
        rows = zip(self.signature.parameters, self.roles, strict=True)
        return [parameter.name for parameter, role in rows if role in roles]


def roles_of(signature: Signature, out: str | int, inout: str | int) -> tuple[Role, ...]:
    """From names that spaces separate, or counts: of the last tensors, and of the first."""
    tensors = [name for name, ctype in signature.parameters if "tensor" in parameter_kind(ctype)]
    written = out.split() if isinstance(out, str) else tensors[len(tensors) - out :]
    updated = inout.split() if isinstance(inout, str) else tensors[:inout]
    if strangers := sorted({*written, *updated} - {*tensors}):
        raise LookupError(f"{signature.name} has no tensor called {strangers[0]}")
    return tuple(
        "inout" if name in updated else "out" if name in written else "in"
        for name, _ in signature.parameters
    )


def nullable_of(plan: Callable[..., Launch], count: int) -> tuple[bool, ...]:
    """For each parameter after the chip, whether its annotation admits None."""
    code = plan.__code__
    names = code.co_varnames[1 : code.co_argcount]
    if code.co_flags & _VARARGS_FLAG:  # the annotation of *arguments holds for the rest
        rest = code.co_varnames[code.co_argcount + code.co_kwonlyargcount]
        names += (rest,) * (count - len(names))
    hints = typing.get_type_hints(plan)
    return tuple(_admits_none(hints[name]) for name in names)


def _admits_none(hint: Any) -> bool:
    return hint is type(None) or any(map(_admits_none, typing.get_args(hint)))
