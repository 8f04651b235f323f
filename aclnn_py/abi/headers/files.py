"""Which files under a folder are headers, and how much we are willing to read."""

from __future__ import annotations

import os
from typing import TypeAlias

from aclnn_py.abi.headers.errors import HeaderError, HeaderWarning
from aclnn_py.abi.relay import warn

PathLike: TypeAlias = str | os.PathLike[str]

MAX_HEADER_BYTES = 4 << 20
MAX_FOLDER_ENTRIES = 100_000

_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")
# CANN keeps a second copy of its operator headers there, for old programs.
_SKIPPED_FOLDER = "level2"


def headers_under(root: str) -> list[str]:
    """The headers in a folder and below it, sorted. Links are followed, as CANN is full of them."""
    headers = []
    folders = [root]
    visited = set()
    count = 0
    while folders:
        folder = folders.pop()
        real_folder = os.path.realpath(folder)
        if real_folder in visited:
            continue
        visited.add(real_folder)
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    count += 1
                    if count > MAX_FOLDER_ENTRIES:
                        raise HeaderError(
                            f"{root}: it holds more than {MAX_FOLDER_ENTRIES:,} files and folders; "
                            "name the folder that has the headers"
                        )
                    if entry.name.startswith(".") or entry.name == _SKIPPED_FOLDER:
                        continue
                    if entry.name.lower().endswith(_SUFFIXES):
                        headers.append(entry.path)
                    elif os.path.isdir(entry.path):
                        folders.append(entry.path)
        except OSError as error:
            warn_skipped(error)
    return sorted(headers)


def warn_skipped(error: Exception) -> None:
    warn(HeaderWarning(f"{error}; skipped"))
