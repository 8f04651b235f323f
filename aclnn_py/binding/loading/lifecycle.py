"""The runtime's life in this process: initialising, forking and leaving."""

from __future__ import annotations

import atexit
import os
import sys
from collections.abc import Callable
from typing import Any

from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.binding.loading.installation import Installation

_hooks: list[Callable[[], object]] = []
_owned: list[Installation] = []


def initialise(installation: Installation) -> bool:
    """Call aclInit. True if that initialised the runtime, and False if someone else had."""
    status = installation.function("aclInit")(ffi.NULL)
    if status not in (Status.SUCCESS, Status.ACL_REPEAT_INITIALIZE):
        raise _error(installation, status, "aclInit")
    leave_first()
    return bool(status == Status.SUCCESS)


def count_devices(installation: Installation) -> int:
    count = ffi.new("uint32_t*")
    if status := installation.function("aclrtGetDeviceCount")(count):
        raise _error(installation, status, "aclrtGetDeviceCount")
    return int(count[0])


def soc_name(installation: Installation) -> str:
    return _text(installation.function("aclrtGetSocName")()) or "unknown"


def finalise_at_exit(installation: Installation) -> None:
    _owned.append(installation)


def on_exit(callback: Callable[[], object]) -> None:
    """Run `callback` at exit, before finalising: latest first, and not in a forked child."""
    leave_first()
    _hooks.append(callback)


def leave_first() -> None:
    """Put our exit ahead of every handler registered so far, such as torch_npu's.

    That one destroys its streams and may finalise the runtime, which our hooks still need.
    """
    atexit.unregister(_leave)
    atexit.register(_leave)


def forked_child_error() -> BackendError:
    return BackendError(
        "CANN was initialised before this process was forked, and does not work in a forked child",
        remedy="Start workers with multiprocessing.get_context('spawn'), or fork before first use",
    )


def forked_after_torch_npu() -> bool:
    """Whether torch_npu initialised the runtime in a process that this one was forked from."""
    npu = sys.modules.get("torch_npu.npu")
    return getattr(npu, "_original_pid", None) not in (None, False, os.getpid())


def _error(installation: Installation, status: int, function: str) -> AclError:
    detail = ""
    if installation.has_function("aclGetRecentErrMsg"):
        detail = _text(installation.function("aclGetRecentErrMsg")())
    return AclError(status, function, detail)


def _text(pointer: Any) -> str:
    if not pointer:
        return ""
    text = ffi.string(pointer)
    assert isinstance(text, bytes)
    return text.decode(errors="replace").strip()


def _leave() -> None:
    while _hooks:
        try:
            _hooks.pop()()
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
    while _owned:
        _finalise(_owned.pop())


def _finalise(installation: Installation) -> None:
    if installation.has_function("aclFinalizeReference"):
        installation.function("aclFinalizeReference")(ffi.new("uint64_t*"))
    elif "torch_npu" not in sys.modules:
        # This one counts no users, and torch_npu's exit handler may still need the runtime.
        installation.function("aclFinalize")()


def _forget_parent() -> None:
    _hooks.clear()
    _owned.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parent)
