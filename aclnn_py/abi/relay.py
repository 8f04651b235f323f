"""Carries exceptions and warnings round a C call, which cannot carry them itself.

The emulator posts them from inside a callback. The binding delivers them once C has returned.
"""

import os
import sys
import threading
import warnings
from types import FrameType

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LIBRARIES = ("aclnn_py", "torch", "torch_npu")

# By thread. Almost always empty, so that callers pay one truth test.
posted: dict[int, list[BaseException]] = {}
_causes = threading.local()
_COMPARED = 1000


class ChipMayDifferWarning(UserWarning):
    """The emulator computed the documented result, but a chip may not give it."""


def post(item: BaseException) -> None:
    items = posted.setdefault(threading.get_ident(), [])
    # Bounded, because a caller that is not the binding never collects.
    if len(items) < 16 or not isinstance(item, Exception):
        items.append(item)


def collect() -> list[BaseException]:
    return posted.pop(threading.get_ident(), [])


def note_cause(text: str, error: BaseException) -> None:
    """For the drop-in libraries, whose caller may be anyone: what is behind an error text."""
    _causes.latest = text, error


def cause_of(text: str) -> BaseException | None:
    """The exception behind an error text that this thread has read. C may have cut it short."""
    noted, error = vars(_causes).pop("latest", ("", None))
    return error if text and noted.startswith(text[:_COMPARED]) else None


def warn(warning: Warning) -> None:
    """Issue a warning from the innermost line that is not ours."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        level += 1
    warnings.warn(warning, stacklevel=level)


def users_line() -> tuple[str, int]:
    """The innermost line that is not of this package or of PyTorch."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno
