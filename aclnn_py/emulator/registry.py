"""The emulated operators, by name. A module is imported when one of its operators is first used."""

from __future__ import annotations

import functools
import importlib
import os
import threading
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.signature import Signature
from aclnn_py.emulator.launch import Launch

_FOLDER = os.path.join(os.path.dirname(__file__), "operators")
_VARARGS_FLAG = 0x04  # inspect.CO_VARARGS, without the slow import

Planner = TypeVar("Planner", bound=Callable[..., Launch])


class PerChip(NamedTuple):
    """Dtypes that differ between the chips. None at all means that the chip lacks the operator."""

    on_910b: Sequence[DType]
    on_950: Sequence[DType]


DTypes: TypeAlias = Sequence[DType] | PerChip


def dtypes_on(chip: Chip, dtypes: DTypes) -> Sequence[DType]:
    if isinstance(dtypes, PerChip):
        return dtypes.on_950 if chip.is_950 else dtypes.on_910b
    return dtypes


class EmulatedOperator(NamedTuple):
    signature: Signature
    plan: Callable[..., Launch]
    # For each parameter, whether `plan` takes None for it. Otherwise NULL is refused with 161001.
    nullable: tuple[bool, ...]
    dtypes: DTypes
    checks: Literal["all", "main", "user"]
    note: str


_built_in: dict[str, Callable[[], EmulatedOperator]] = {}
_from_users: dict[str, EmulatedOperator] = {}
_lock = threading.RLock()


def operator(
    name: str, *, dtypes: DTypes, checks: Literal["all", "main"], note: str = ""
) -> Callable[[Planner], Planner]:
    """Declare a function as an operator's phase one. `name` must stand in quotes in its module.

    The function gets the chip, then the header's parameters by position: TensorArg, ScalarArg, a
    tuple for a list or an array, DType, str or a number. It raises a Refusal or returns a Launch.
    A pointer, or a member of a list, may be NULL only if the parameter's annotation names None.

    For the support table, `dtypes` are those of the main operand, `checks` says whether all of the
    vendor's checks are reproduced or the main ones, and `note` says what is not emulated.
    """

    def declare(plan: Planner) -> Planner:
        @functools.cache
        def build() -> EmulatedOperator:
            signature = bundled_index().find(name)
            if signature is None:
                raise LookupError(f"{name} has no declaration in include/aclnnop")
            nullable = _nullable(plan, len(signature.parameters))
            return EmulatedOperator(signature, plan, nullable, dtypes, checks, note)

        _built_in[name] = build
        return plan

    return declare


def _nullable(plan: Callable[..., Launch], count: int) -> tuple[bool, ...]:
    code = plan.__code__
    names = code.co_varnames[1 : code.co_argcount]
    if code.co_flags & _VARARGS_FLAG:  # the annotation of *arguments holds for the rest
        names += (code.co_varnames[code.co_argcount],) * (count - len(names))
    return tuple("None" in str(plan.__annotations__[name]) for name in names)


def add_user_operator(emulated: EmulatedOperator) -> None:
    _from_users[emulated.signature.name] = emulated


def remove_user_operator(name: str) -> None:
    _from_users.pop(name, None)


def find_operator(name: str) -> EmulatedOperator | None:
    """The emulation of an operator; a user's wins over ours."""
    if name in _from_users:
        return _from_users[name]
    if name not in _built_in:
        with _lock:
            for module, source in _module_sources().items():
                if name not in _built_in and f'"{name}"'.encode() in source:
                    importlib.import_module(module)
    build = _built_in.get(name)
    return build() if build else None


def operator_names() -> list[str]:
    """Every emulated operator. Each bundled header declares only what is emulated."""
    return sorted({*bundled_index().names(), *_from_users})


@functools.cache
def _module_sources() -> dict[str, bytes]:
    # Searching the text is a hundred times quicker than importing it, and needs no index to update.
    sources = {}
    for folder, _, files in os.walk(_FOLDER):
        package = "aclnn_py.emulator.operators" + folder[len(_FOLDER) :].replace(os.sep, ".")
        for file in files:
            if file.endswith(".py") and file != "__init__.py":
                with open(os.path.join(folder, file), "rb") as source:
                    sources[f"{package}.{file[:-3]}"] = source.read()
    return sources
