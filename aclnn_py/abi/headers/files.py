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
# CANN keeps a second copy of its operator headers there, and in 8.1 a few that are nowhere else.
_SECOND_COPY = "level2"


def headers_under(root: str) -> tuple[list[str], list[str]]:
    """The headers in a folder and below it, and apart from them those of CANN's second copy.

    Each list is sorted. Links are followed, as CANN is full of them.
    """
    headers: list[str] = []
    spare: list[str] = []
    folders = [(root, headers)]
    visited = set()
    count = 0
    while folders:
        folder, found = folders.pop()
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
                    if entry.name.startswith("."):
                        continue
                    if entry.name.lower().endswith(_SUFFIXES):
                        found.append(entry.path)
                    elif entry.name == _SECOND_COPY and os.path.isdir(entry.path):
                        folders.insert(0, (entry.path, spare))
                    elif os.path.isdir(entry.path):
                        folders.append((entry.path, found))
        except OSError as error:
            warn_skipped(error)
    return sorted(headers), sorted(spare)


def warn_skipped(error: Exception) -> None:
    warn(HeaderWarning(f"{error}; skipped"))
