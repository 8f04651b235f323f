"""Finds the operator that a function's name stands for, and makes the function."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from aclnn_py.abi import names
from aclnn_py.abi.headers import HeaderError, bundled_index
from aclnn_py.abi.signature import Signature
from aclnn_py.binding.card import open_installations
from aclnn_py.binding.device import call_caches
from aclnn_py.binding.errors import BackendError
from aclnn_py.binding.loading.backend import choose_backend
from aclnn_py.binding.loading.installation import Installation
from aclnn_py.functional import manual
from aclnn_py.functional.calling import call_operator
from aclnn_py.functional.interface import interface_of
from aclnn_py.functional.naming import bare_name, function_name, snake_case
from aclnn_py.functional.shortcuts import with_shortcuts
from aclnn_py.operators.kit import registry

PACKAGE = "aclnn_py.functional"


def function_named(name: str) -> Callable[..., Any]:
    signature = next(filter(None, _declarations(name)), None)
    if signature is None:
        known = function_names()
        # An exact match is a function under its operator's name, or with other word breaks.
        near = names.exact_match(name, known)
        hint = f"; did you mean {near}?" if near else names.did_you_mean(name, known)
        raise AttributeError(f"module {PACKAGE!r} has no function {name!r}{hint}")
    interface = interface_of(signature)
    function = with_shortcuts(lambda *args, **kwargs: call_operator(signature, args, kwargs))
    function.__name__ = function.__qualname__ = interface.name
    function.__module__ = PACKAGE
    function.__doc__ = manual.documentation(interface)
    function.__signature__ = manual.python_signature(interface)  # type: ignore[attr-defined]
    return function


def function_names() -> list[str]:
    """Of the operators that we declare, that users registered, and that an open card has."""
    installed = (name for each in open_installations() for name in _declared_in(each))
    operators = {*registry.operator_names(), *bundled_index().names(), *installed}
    return sorted(set(map(function_name, operators)))


def _declarations(name: str) -> Iterator[Signature | None]:
    """The cheapest places first."""
    yield _recorded(name)
    yield from map(bundled_index().find, _called(name, bundled_index().names()))
    installations = open_installations()
    with contextlib.suppress(BackendError):
        installations.append(choose_backend().installation)  # which also loads plugins
    yield _recorded(name)
    for installation in installations:
        for operator in _called(name, _declared_in(installation)):
            with contextlib.suppress(BackendError):
                yield installation.operator(operator).signature


def _recorded(name: str) -> Signature | None:
    records = map(registry.find_operator, _called(name, registry.operator_names()))
    return next((record.signature for record in records if record), None)


def _called(name: str, operators: Iterable[str]) -> list[str]:
    """Plain snake case is taken too, where a function has a better name."""
    letters = name.replace("_", "")
    return [
        operator
        for operator in operators
        if operator.lower().replace("_", "").endswith(letters)
        and name in (function_name(operator), snake_case(bare_name(operator)))
    ]


def _declared_in(installation: Installation) -> set[str]:
    found: set[str] = set()
    for provider in installation.providers():
        with contextlib.suppress(HeaderError):
            found |= provider.declared_names()
    return found


def _forget_calls() -> None:
    for clear in call_caches:
        clear()


registry.listeners.append(_forget_calls)
