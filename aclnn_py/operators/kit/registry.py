"""The records, by name. A module is imported when one of its operators is first used."""

from __future__ import annotations

import functools
import importlib
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from aclnn_py.abi.headers import bundled_index
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import OutputRule, no_outputs
from aclnn_py.operators.kit.record import Coverage, DTypes, Record, nullable_of, roles_of

PACKAGE = "aclnn_py.operators"

Planner = TypeVar("Planner", bound=Callable[..., Launch])

declared: dict[str, Callable[[], Record]] = {}
_from_users: dict[str, Record] = {}
# Called when a user's record may come to stand for one of ours.
on_change: list[Callable[[], object]] = []
# Called when a user adds or removes an operator.
listeners: list[Callable[[], None]] = []
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a module that is half imported
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def operator(
    name: str,
    rule: OutputRule | None = None,
    *,
    out: str | int | None = None,
    inout: str | int = 0,
    dtypes: DTypes,
    checks: Coverage,
    note: str = "",
    defaults: Mapping[str, Any] | None = None,
    unlisted_on: str = "",
    nullable: Sequence[bool] = (),
) -> Callable[[Planner], Planner]:
    """Declare a function as an operator's phase one.

    The function gets the chip, then the header's parameters by position: TensorArg, ScalarArg, a
    tuple for a list or an array, DType, str or a number. It raises a Refusal or returns a Launch.
    A pointer, or a member of a list, may be NULL only if the parameter's annotation admits None.

    `rule` gives the tensors in `out`, which are only written; those in `inout` are the caller's,
    and are changed in place. Each holds header names that spaces separate, or a count: of the last
    tensors for `out`, of the first for `inout`. With a rule, `out` is by default the last tensor.

    `dtypes` are those of the main operand, and `note` says what is not emulated. `defaults` has,
    by header name, the values that PyTorch or the vendor's page gives a parameter that is left
    out; a function there gets the `in` and `inout` parameters before it. A parameter that may be
    NULL needs no entry, but for `...` if NULL only gets another refusal. `unlisted_on` is a chip
    family that the source accepts but the vendor's page leaves out. `nullable` stands in for the
    annotations of a function that has several signatures.
    """

    def declare(plan: Planner) -> Planner:
        @functools.cache
        def build() -> Record:
            signature = bundled_index().find(name)
            if signature is None:
                raise LookupError(f"{name} has no declaration in include/aclnnop")
            roles = roles_of(signature, int(rule is not None) if out is None else out, inout)
            nulls = tuple(nullable) or nullable_of(plan, len(signature.parameters))
            details = dtypes, checks, note, defaults or {}, unlisted_on
            return Record(signature, roles, rule or no_outputs, plan, nulls, *details)

        if name in declared:
            raise ValueError(f"{name} has two records")
        declared[name] = build
        return plan

    return declare


def add_user_operator(record: Record) -> None:
    _from_users[record.signature.name] = record
    for listener in on_change:
        listener()
    for listener in listeners:
        listener()


def remove_user_operator(name: str) -> None:
    _from_users.pop(name, None)
    for listener in listeners:
        listener()


def find_operator(name: str) -> Record | None:
    """An operator's record; a user's wins over ours."""
    return _from_users.get(name) or built_in_operator(name)


def built_in_operator(name: str) -> Record | None:
    return _built_in(name) if name in MODULES else None


def operator_names() -> list[str]:
    """Every operator that has a record."""
    return sorted({*MODULES, *_from_users})


@functools.cache
def _built_in(name: str) -> Record:
    with _lock:
        try:
            importlib.import_module(f"{PACKAGE}.{MODULES[name]}")
        except BaseException:
            # After Ctrl-C the module is imported again, and must not meet its own records.
            for each in list(declared):
                if f"{PACKAGE}.{MODULES.get(each)}" not in sys.modules:
                    del declared[each]
            raise
        return declared[name]()
