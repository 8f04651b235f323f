"""Our own headers: the one place where the runtime's signatures and types are written."""

from __future__ import annotations

import bisect
import functools
import itertools
import os
import re
from pathlib import Path

from aclnn_py.abi.headers.declarations import Mention, find_mentions, read_function
from aclnn_py.abi.headers.errors import HeaderError
from aclnn_py.abi.headers.index import Header
from aclnn_py.abi.headers.source import strip_source
from aclnn_py.abi.signature import Function, Signature

_PACKAGE = Path(__file__).resolve().parents[2]
_IN_WHEEL = _PACKAGE / "include"
BUNDLED_INCLUDE = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "include"


class BundledIndex:
    """The operators that we ship declarations for. Each is declared once, so a search may stop.

    A file is named after its operator or a near relative, so the nearest names are read first.
    """

    def __init__(self, folder: Path) -> None:
        self.paths = (folder,)
        files = [name for name in os.listdir(folder) if name.endswith(".h") and name[0] != "."]
        self._files = sorted((_sort_key(name[:-2]), name) for name in files)
        self._header = functools.cache(lambda name: Header(os.path.join(folder, name)))
        self._found: dict[str, Signature] = {}

    def names(self) -> list[str]:
        return sorted({name for _, file in self._files for name in self._header(file).candidates})

    def find(self, name: str) -> Signature | None:
        if name in self._found:
            return self._found[name]
        place = bisect.bisect(self._files, (_sort_key(name), ""))
        pairs = itertools.zip_longest(self._files[place:], reversed(self._files[:place]))
        for _, file in filter(None, itertools.chain.from_iterable(pairs)):
            header = self._header(file)
            if name in header.candidates and (found := header.operators().get(name)):
                if not isinstance(found, Signature):
                    raise HeaderError(str(found))
                return self._found.setdefault(name, found)
        return None


def _sort_key(name: str) -> str:
    return name.lower().replace("_", "").removeprefix("aclnn").removeprefix("inplace")


@functools.cache
def bundled_index() -> BundledIndex:
    return BundledIndex(BUNDLED_INCLUDE / "aclnnop")


def bundled_function_names() -> list[str]:
    """The functions of the runtime: all that include/acl and include/aclnn declare.

    aclAppLog is left out, since it takes variable arguments, which we cannot pass.
    """
    return [name for name in _runtime_mentions() if name != "aclAppLog"]


@functools.cache
def bundled_function(name: str) -> Function:
    """One function of the runtime. Raises KeyError if we do not declare it."""
    return read_function(_runtime_mentions()[name])


@functools.cache
def hccl_functions() -> dict[str, Function]:
    code = strip_source((BUNDLED_INCLUDE / "hccl" / "hccl.h").read_text(encoding="utf-8")).code
    exported = re.findall(r"ACL_API [^(]*?(\w+)\(", code)
    return {each.name: read_function(each) for each in find_mentions(code) if each.name in exported}


@functools.cache
def bundled_typedefs() -> dict[str, str]:
    """What each of the runtime's type names stands for: "struct", "union", "enum" or a type."""
    typedefs = re.findall(r"typedef (\w+\**)[^;]* (\w+);", _runtime_code())
    return {name: meaning for meaning, name in typedefs}


@functools.cache
def _runtime_mentions() -> dict[str, Mention]:
    return {mention.name: mention for mention in find_mentions(_runtime_code())}


@functools.cache
def _runtime_code() -> str:
    folders = (BUNDLED_INCLUDE / "acl", BUNDLED_INCLUDE / "aclnn")
    paths = sorted(path for folder in folders for path in folder.iterdir() if path.suffix == ".h")
    return strip_source("\n".join(path.read_text(encoding="utf-8") for path in paths)).code
