"""What one process of a job has done, written as it happens, so that it outlasts any crash.

A line is `NUMBER ENTRY` the first time that something happens, and `NUMBER` each time after.
dropin/c/watch.c adds `m DEVICE BYTES` for memory in use, and `x DEVICE BYTES` for memory refused.
"""

from __future__ import annotations

import ctypes
import functools
import itertools
import json
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Literal, NamedTuple, TypeAlias

from aclnn_py.emulator.watch import orders

Kind: TypeAlias = Literal[
    "operators", "copies", "refused", "not_emulated", "cpu_fallbacks", "may_differ", "guessed"
]
_SHOWN_TENSORS = 8
_NEVER_THE_USERS = ("aclnn_py", "torch", "torch_npu")
_INSTALLED = ("site-packages", "dist-packages")
_STANDARD = os.path.dirname(threading.__file__) + os.sep


class Entry(NamedTuple):
    kind: Kind
    name: str
    where: str
    shapes: str = ""
    cause: str = ""
    advice: str = ""


class Memory(NamedTuple):
    is_granted: bool
    device: int
    total: int


_numbers = itertools.count()
_lines: dict[Entry, bytes] = {}
if hasattr(os, "register_at_fork"):  # a child has a journal of its own
    os.register_at_fork(after_in_child=_lines.clear)


@functools.cache
def core() -> ctypes.CDLL | None:
    """The loaded library, if the job is watched."""
    return ctypes.CDLL("libascendcl.so") if orders().journal else None


def note(
    kind: Kind, name: str, shapes: str = "", cause: str = "", advice: str = "", where: str = ""
) -> None:
    if (library := core()) is None:
        return
    entry = Entry(kind, name, where or place(), shapes, cause, advice)
    if line := _lines.get(entry):
        library.aclnnPyJournal(line)
    else:
        number = next(_numbers)
        library.aclnnPyJournal(f"{number} {json.dumps(entry)}\n".encode())
        _lines[entry] = b"%d\n" % number


def listed(shapes: Iterable[str]) -> str:
    shown = list(itertools.islice(shapes, _SHOWN_TENSORS + 1))
    return ", ".join(shown[:_SHOWN_TENSORS] + ["..."] * (len(shown) > _SHOWN_TENSORS))


def read(path: Path) -> Iterator[Entry | Memory]:
    entries: dict[bytes, Entry] = {}
    with path.open("rb") as file:
        for line in file:
            head, _, rest = line[:-1].partition(b" ")
            if not line.endswith(b"\n"):  # a process that the job left behind is still writing
                return
            if head in (b"m", b"x"):
                yield Memory(head == b"m", *map(int, rest.split()))
            else:
                yield entries.setdefault(head, Entry(*json.loads(rest))) if rest else entries[head]


def place() -> str:
    """The innermost line of the user's own code, or else of a library other than PyTorch.

    Autograd's thread has neither, so it gets the line at which the main thread waits for it.
    """
    frame = _best_frame(sys._getframe())
    if frame is None or _standing(frame) < 2:
        main = sys._current_frames().get(threading.main_thread().ident or 0)
        frame = _best_frame(main) or frame
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


def _best_frame(frame: FrameType | None) -> FrameType | None:
    library = None
    while frame is not None:
        standing = _standing(frame)
        if standing == 2:
            return frame
        library = library or (frame if standing else None)
        frame = frame.f_back
    return library


def _standing(frame: FrameType) -> int:
    return _standing_of(frame.f_code.co_filename, str(frame.f_globals.get("__name__")))


@functools.lru_cache(4096)
def _standing_of(file: str, module: str) -> int:
    """2 for the user's code, 1 for a library's, and 0 for what is never shown."""
    if module.partition(".")[0] in _NEVER_THE_USERS:
        return 0
    # A console script only leads into its package.
    is_script = os.path.dirname(file) == os.path.dirname(sys.executable)
    if any(folder in file for folder in _INSTALLED):
        return 1
    is_generated = file.startswith("<") and module != "__main__"
    return 0 if is_script or is_generated or file.startswith(_STANDARD) else 2
