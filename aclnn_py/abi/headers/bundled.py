"""Our own headers: the one place where the runtime's signatures and types are written."""

from __future__ import annotations

import functools
import re
from pathlib import Path

from aclnn_py.abi.headers.declarations import Mention, find_mentions, read_function
from aclnn_py.abi.headers.index import HeaderIndex
from aclnn_py.abi.headers.source import strip_source
from aclnn_py.abi.signature import Function

_PACKAGE = Path(__file__).resolve().parents[2]
_IN_WHEEL = _PACKAGE / "include"
BUNDLED_INCLUDE = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "include"


@functools.cache
def bundled_index() -> HeaderIndex:
    """The operators that we ship declarations for."""
    return HeaderIndex(BUNDLED_INCLUDE / "aclnnop")


def bundled_function_names() -> list[str]:
    """The functions of the runtime: all that include/acl and include/aclnn declare."""
    return list(_runtime_mentions())


@functools.cache
def bundled_function(name: str) -> Function:
    """One function of the runtime. Raises KeyError if we do not declare it."""
    return read_function(_runtime_mentions()[name])


@functools.cache
def bundled_typedefs() -> dict[str, str]:
    """What each of the runtime's type names stands for: "struct", "enum" or another type."""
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
