"""Python functions as C function pointers that never raise."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from aclnn_py.abi import relay
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit.refusal import Refusal


def require_valid(condition: object, message: str) -> None:
    """For what the runtime's functions check first, such as a NULL pointer."""
    if not condition:
        raise Refusal(message, Status.ACL_INVALID_PARAM)


def c_functions(*parts: object) -> dict[str, Callable[..., Any]]:
    """The methods of these objects that have CANN's names."""
    return {
        name: getattr(part, name)
        for part in parts
        for name in vars(type(part))
        if name.startswith(("acl", "_Z"))
    }


def as_c_function(
    ctype: Any, function: Callable[..., Any], report: Callable[[str], None], *, returns_status: bool
) -> Any:
    """A callback of type `ctype`, which the caller must keep alive.

    A Refusal becomes a status (or NULL), and its text goes to `report`. Any other exception fails
    the call likewise, and is kept for the binding to raise once C has returned. cffi's own
    handling would print it and return 0, which means success.
    """

    def call(*args: Any) -> Any:
        try:
            result = function(*args)
        except Refusal as refusal:
            report(str(refusal))
            return refusal.status if returns_status else null
        return 0 if returns_status else result

    # A handler of cffi's, since Ctrl-C can strike before any `try` of ours is entered.
    def keep(kind: Any, error: BaseException, traceback: Any) -> None:
        relay.post(error.with_traceback(traceback))
        report("; ".join([f"{kind.__name__}: {error}", *getattr(error, "__notes__", ())]))

    null = ffi.NULL if ctype.result.kind == "pointer" else 0
    if ctype.result.kind == "void":
        return ffi.callback(ctype, function, onerror=keep)
    failure = Status.INNER if returns_status else null
    return ffi.callback(ctype, call, error=failure, onerror=keep)
