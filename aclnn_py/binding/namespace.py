"""`Device.ops`: every operator as a function, for completion and help()."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aclnn_py.abi.signature import Signature
from aclnn_py.binding.errors import BackendError, MissingSymbolError
from aclnn_py.binding.keywords import python_name

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device


class NoSuchOperatorError(MissingSymbolError, AttributeError):
    """So that `hasattr(device.ops, name)` works."""


class Operators:
    """`device.ops.aclnnAdd(...)` is `device.call("aclnnAdd", ...)`."""

    def __init__(self, device: Device) -> None:
        self._device = device

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            found = self._device._card.installation.operator(name)
        except MissingSymbolError as error:
            raise NoSuchOperatorError(str(error)) from None
        return _as_function(self._device, found.signature, found.library)

    def __dir__(self) -> list[str]:
        return self._device._card.installation.operator_names()

    def __contains__(self, name: str) -> bool:
        try:
            self._device._card.installation.operator(name)
        except BackendError:
            return False
        return True

    def __repr__(self) -> str:
        return f"<the operators of {self._device._card.name}>"


def _as_function(device: Device, signature: Signature, library: str) -> Callable[..., None]:
    def function(*args: Any, **kwargs: Any) -> None:
        device.call(signature.name, *args, **kwargs)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [
        inspect.Parameter(python_name(name), kind, annotation=ctype)
        for name, ctype in signature.parameters
    ]
    declared = "".join(f"    {ctype} {name}\n" for name, ctype in signature.parameters)
    function.__name__ = function.__qualname__ = signature.name
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__doc__ = (
        f"Queue {signature.name} on the current stream. Outputs are arguments; None is NULL.\n\n"
        f"{declared}\nDeclared in {signature.header}, line {signature.line}.\n"
        f"Provided by {library}."
    )
    return function
