"""The binding's exceptions and warnings."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from aclnn_py.abi.signature import Signature
from aclnn_py.abi.status import describe_status


class FailedCall(NamedTuple):
    """`arguments` are in the header's order. Only a call that ran keeps its tensors."""

    signature: Signature
    soc: str
    arguments: list[Any]
    was_accepted: bool


class AclError(RuntimeError):
    """A CANN function returned a status other than 0.

    `status` is that number, `function` the C function's name and `detail` the library's own text.
    For a fault that surfaced at a synchronise, `pending` names the latest launches before it.
    """

    def __init__(
        self,
        status: int,
        function: str,
        detail: str = "",
        device: str = "",
        pending: tuple[str, ...] = (),
    ) -> None:
        self.status = int(status)
        self.function = function
        self.detail = detail
        self.pending = pending
        self._device = device
        self._call: FailedCall | None = None
        operator = function.removesuffix("GetWorkspaceSize")
        what = f"{function} failed" if operator == function else f"{operator} refused its arguments"
        context = ", ".join(filter(None, [describe_status(status), device]))
        message = f"{what} ({context})" + (f": {detail}" if detail else "")
        if pending:
            message += f"\nPending launches, oldest first: {', '.join(pending)}"
        if len(pending) > 1:
            message += ". To stop at the one that faults, set ACLNN_PY_BLOCKING=1"
        super().__init__(message)

    def save_case(self, path: str | os.PathLike[str]) -> None:
        """Write the operator's call as a case file that expects this error, for `selftest --cases`.

        A refusal needs no data. For a fault, the tensors' contents go to .npy files beside it.
        """
        if self._call is None:
            advice = "; with ACLNN_PY_BLOCKING=1, a fault is raised by its own call" * bool(
                self.pending
            )
            raise ValueError(f"this error of {self.function} holds no operator's call{advice}")
        from aclnn_py.conformance.failures import save_failure

        save_failure(self, self._call, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.status, self.function, self.detail, self._device, self.pending)


class BackendError(RuntimeError):
    """The backend that was asked for cannot be used. The message is `cause`, then any `remedy`."""

    def __init__(self, cause: str, *, remedy: str = "") -> None:
        self.cause = cause
        self.remedy = remedy
        super().__init__(f"{cause.rstrip('.')}. {remedy}" if remedy else cause)


class MissingLibraryError(BackendError):
    """A library was not found, or did not load."""


class MissingSymbolError(BackendError):
    """The libraries loaded, but none exports the function."""


class MissingHeaderError(BackendError):
    """A library exports the operator, but no readable header declares it."""


class FallbackWarning(UserWarning):
    """Work that was meant for an NPU runs on the emulator."""
