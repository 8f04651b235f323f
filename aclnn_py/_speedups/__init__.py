"""The optional C extension. What it does is defined by the Python or NumPy code that it replaces.

`run(name, *arrays, *numbers)` runs one of the loops in loops/, and says whether that has done the
work. If not, as for a NaN or without the extension, the caller does all of it with NumPy.
"""

from __future__ import annotations

import importlib
import os
import zlib
from collections.abc import Callable
from typing import Any

VARIABLE = "ACLNN_PY_SPEEDUPS"
_FOLDER = os.path.dirname(__file__)


def is_wanted() -> bool:
    return os.environ.get(VARIABLE, "").strip().lower() not in ("0", "off", "no", "false")


def sources() -> list[str]:
    folders = _FOLDER, os.path.join(_FOLDER, "loops")
    paths = [os.path.join(folder, name) for folder in folders for name in os.listdir(folder)]
    return sorted(path for path in paths if path.endswith((".c", ".h")))


def checksum() -> int:
    """Of the sources, so that a checkout never uses a build of other ones."""
    total = 0
    for path in sources():
        with open(path, "rb") as file:
            total = zlib.crc32(file.read(), total)
    return total


def _load() -> tuple[Any, str]:
    if not is_wanted():
        return None, f"turned off by {VARIABLE}"
    try:
        module = importlib.import_module("aclnn_py._speedups._native")
        if checksum() != module.CHECKSUM:
            return None, "built from other sources; install the package again"
    except (ImportError, OSError):
        return None, "not built; install the package again with a C compiler and Python's headers"
    return module, f"in use, with {module.VECTORS or 'no vector'} loops"


def _no_loop(*arguments: object) -> bool:
    return False


# The module or None, and words that say which and why.
native, state = _load()
has_loops = bool(native and native.VECTORS)
run: Callable[..., bool] = native.run if has_loops else _no_loop


def or_else(fill: Callable[..., None], name: str, *numbers: float) -> Callable[..., None]:
    """A function of some arrays that tries the loop on them, and then `fill`."""

    def either(*arrays: object) -> None:
        if not run(name, *arrays, *numbers):
            fill(*arrays)

    return either
