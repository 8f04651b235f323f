"""Lets a typed function, written for device tensors, take operands of any kind."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from aclnn_py import _speedups
from aclnn_py.abi.layout import Shape
from aclnn_py.binding.call import Call
from aclnn_py.binding.device import call_caches
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional.shortcuts import with_shortcuts
from aclnn_py.functional.staging import Stage, choose_device, new_result, require_output
from aclnn_py.functional.typed.arguments import Operand

Builder = TypeVar("Builder", bound=Callable[..., Call])


def cached_call(build: Builder) -> Builder:
    """Remember the Call that a function builds from a card and plain values."""
    cached = functools.lru_cache(maxsize=256, typed=True)(build)
    call_caches.append(cached.cache_clear)

    def look_up(*arguments: Any) -> Call:
        try:
            return cached(*arguments)
        except TypeError:  # unhashable or wrong: `build` takes it or says what is wrong
            pass
        return build(*arguments)

    return look_up  # type: ignore[return-value]


def output_for(out: Tensor | None, like: Tensor, shape: Shape) -> Tensor:
    """The caller's `out`, or a new result of `like`'s dtype."""
    if out is None:
        return new_result(like, shape, like._spec.acl_dtype)
    require_output(out, shape)
    return out


class AnyOperands(Protocol):
    def __call__(self, first: Operand, /, *others: Any) -> Operand: ...


def takes_any_operands(
    operator: str, operands: int, *, optional: str = "out", written: str = "out"
) -> Callable[[Callable[..., Any]], AnyOperands]:
    """Let a function on Tensors take arrays and torch tensors for its first `operands` parameters.

    The last may be None if it is named `optional`. The one named `written` receives the result.
    """

    def decorate(function: Callable[..., Any]) -> AnyOperands:
        names = function.__code__.co_varnames[:operands]
        checked = operands - 1 if names[-1] == optional else operands

        def dispatch(*arguments: Any) -> Any:
            for value in arguments[:checked]:
                if type(value) is not Tensor:
                    break
            else:
                if type(last := arguments[operands - 1]) is Tensor or last is None:
                    return function(*arguments)
            rows = zip(names, arguments, strict=False)
            given = {name: value for name, value in rows if value is not None or name != optional}
            stage = Stage(choose_device(operator, given), given, [written])
            tensors = {
                name: stage.tensor_of(
                    name, unread_as=stage.spec_of(name) if name == "out" else None
                )
                for name in given
            }
            results = stage.run(lambda: function(*map(tensors.get, names), *arguments[operands:]))
            if written in given:
                return given[written]
            if isinstance(results, Tensor):
                return stage.deliver(results)
            return type(results)(*map(stage.deliver, results))

        # In Python, looking for a shortcut takes as long as a typed function's own work.
        return with_shortcuts(dispatch) if _speedups.native else dispatch

    return decorate
