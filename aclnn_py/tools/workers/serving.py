"""The child's side: it answers the pickled requests of `supervisor.Worker`.

A service is a class. Each method is a request, and each value that it yields is a reply.
"""

from __future__ import annotations

import faulthandler
import math
import os
import pickle
import pkgutil
import signal
import sys
import traceback
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.tools.output import CommandError

GREETING = b"aclnn-py worker\n"
# The limit for what the host computes, such as a case's inputs or its reference.
HOST_SECONDS = 600
# A worker that hangs ends itself this long after its supervisor should have, in case that is gone.
_ORPHAN_SECONDS = 30
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep

_replies: IO[bytes] | None = None
_timeout = 0.0


class Step(NamedTuple):
    """What the worker does until its next message. `seconds` raises the time limit for it."""

    doing: str
    seconds: float = 0


class Done:
    """Ends the replies to one request."""


class DeviceFault(CommandError):
    """A chip stays in error after a fault, until its process ends."""


def announce(doing: str, seconds: float = 0) -> None:
    """Name the step that a crash or a hang would be blamed on. The time limit starts anew."""
    _send(Step(doing, seconds))


def describe_exception(error: BaseException) -> str:
    """Its type and message, and the innermost line of the user's that it came through."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    libraries = (_PACKAGE, os.path.dirname(os.__file__), "<")
    theirs = [frame for frame in frames if not frame.filename.startswith(libraries)]
    theirs = [frame for frame in theirs if "site-packages" not in frame.filename] or theirs
    places = [f"{frame.filename}, line {frame.lineno}" for frame in theirs[-1:]]
    details = ", at ".join([*getattr(error, "__notes__", ())[-1:], *places])
    return f"{text} ({details})" if details else text


def serve(service_name: str) -> None:
    global _replies, _timeout
    # Libraries and plugins may print or read, so the two pipes move out of their way.
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable(sys.stderr, all_threads=False)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    service = pkgutil.resolve_name(service_name)()
    _replies.write(b"\n" + GREETING)
    while requests.peek(1):
        method, arguments, _timeout = pickle.load(requests)
        announce("")
        for reply in _answers(service, method, arguments):
            _send(reply)
        _send(Done())
        _set_alarm(0)
    _set_alarm(max(_timeout, 120) + _ORPHAN_SECONDS)


def _answers(service: object, method: str, arguments: tuple[Any, ...]) -> Iterator[Any]:
    try:
        yield from getattr(service, method)(*arguments)
    except CommandError as error:
        yield error
    except AclError as error:
        is_refusal = error.function.endswith("GetWorkspaceSize")
        yield (CommandError if is_refusal else DeviceFault)(str(error))
    except BackendError as error:
        yield CommandError(str(error))
    except Exception as error:
        yield CommandError(describe_exception(error))


def _send(message: object) -> None:
    if _replies is not None:
        extra = message.seconds if isinstance(message, Step) else 0
        _set_alarm(max(_timeout, extra) + _ORPHAN_SECONDS)
        _replies.write(pickle.dumps(message))
        _replies.flush()


def _set_alarm(seconds: float) -> None:
    if hasattr(signal, "alarm"):
        signal.alarm(math.ceil(seconds))
