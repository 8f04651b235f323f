"""Holds Ctrl-C back while handles and their bookkeeping would be left half changed."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any

# The C functions under `signal`, whose wrappers spend microseconds on converting to enums.
_signal: Any = signal._signal  # type: ignore[attr-defined]

_depth = 0
_handler: Any = None
_held = False


def hold() -> None:
    """Until the matching `release`, a first Ctrl-C waits. A second one is let through."""
    global _depth, _handler
    if threading.current_thread() is not threading.main_thread():
        return
    if not _depth:
        handler = _signal.getsignal(signal.SIGINT)
        _handler = handler if callable(handler) else None
        if _handler:
            _signal.signal(signal.SIGINT, _on_interrupt)
    _depth += 1


def release() -> None:
    global _depth, _held
    if threading.current_thread() is not threading.main_thread():
        return
    _depth -= 1
    if not _depth and _handler:
        _signal.signal(signal.SIGINT, _handler)
        if _held:
            _held = False
            _handler(signal.SIGINT, None)


def let_through() -> None:
    """For long work, at a point where stopping is safe: act on a Ctrl-C that is being held."""
    global _held
    if _held and threading.current_thread() is threading.main_thread():
        _held = False
        _handler(signal.SIGINT, None)


def _on_interrupt(number: int, frame: FrameType | None) -> None:
    global _held
    _held = not _held
    if not _held:
        _handler(number, frame)


@contextlib.contextmanager
def held() -> Iterator[None]:
    hold()
    try:
        yield
    finally:
        release()
