"""Finds one operator among hundreds of headers without parsing the others."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from pathlib import Path

from aclnn_py.abi.headers.errors import HeaderError
from aclnn_py.abi.headers.files import MAX_HEADER_BYTES, PathLike, headers_under, warn_skipped
from aclnn_py.abi.headers.operators import (
    PHASE_ONE_SUFFIX,
    Declared,
    Unreadable,
    declared_operators,
    reconcile,
)
from aclnn_py.abi.signature import Signature
from aclnn_py.abi.text import TextError, decode_text, read_bytes

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"


class HeaderIndex:
    """The operators under some files or folders, read on demand. Missing paths are passed over.

    As with a compiler's include path, the first path that declares an operator wins. Within one
    path, declarations that disagree make the operator unreadable.

    Any thread may use it. There is no lock, which a fork could inherit while held: results are
    stored only when complete, so the worst that a race can do is to read a file twice.
    """

    def __init__(self, *paths: PathLike) -> None:
        self.paths = tuple(Path(path) for path in paths)
        self._roots = [os.path.abspath(path) for path in self.paths]
        self._groups_in = functools.cache(_groups_in)

    def names(self) -> list[str]:
        """Every operator that is declared, readable or not, sorted. This parses every header."""
        return sorted({name for group in self._groups() for name in group.names()})

    def find(self, name: str) -> Signature | None:
        """The operator, or None. Raises HeaderError if it is declared but cannot be read."""
        for group in self._groups():
            operator = group.find(name)
            if isinstance(operator, Unreadable):
                raise HeaderError(str(operator))
            if operator is not None:
                return operator
        return None

    def __repr__(self) -> str:
        return f"HeaderIndex({', '.join(repr(str(path)) for path in self.paths)})"

    def _groups(self) -> Iterator[_Group]:
        for root in self._roots:
            yield from self._groups_in(root)


class Header:
    """One file's bytes, parsed when first asked."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._data = read_bytes(path, MAX_HEADER_BYTES)
        self._operators: dict[str, Declared] | None = None
        if b"\0" in self._data:  # UTF-16, which a search for bytes would miss
            try:
                self._data = decode_text(self._data, lenient=True).encode()
            except TextError as error:
                raise TextError(f"{path}: {error}") from None
        pieces = self._data.split(PHASE_ONE_SUFFIX.encode())[:-1]
        # The names of its operators, and of any that it merely mentions.
        self.candidates = {piece[len(piece.rstrip(_NAME_BYTES)) :].decode() for piece in pieces}

    def operators(self) -> dict[str, Declared]:
        if self._operators is None:
            text = decode_text(self._data, lenient=True)
            self._operators = reconcile(declared_operators(text, self._path))
        return self._operators


class _Group:
    """Files whose declarations must agree."""

    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._candidates: dict[str, list[Header]] | None = None

    def names(self) -> list[str]:
        return [name for name in self._scan() if self.find(name) is not None]

    def find(self, name: str) -> Declared | None:
        parsed = [header.operators() for header in self._scan().get(name, ())]
        return reconcile(each[name] for each in parsed if name in each).get(name)

    def _scan(self) -> dict[str, list[Header]]:
        if self._candidates is None:
            candidates: dict[str, list[Header]] = {}
            for path in self._files:
                try:
                    header = Header(path)
                except (TextError, OSError) as error:
                    warn_skipped(error)
                    continue
                for name in header.candidates:
                    candidates.setdefault(name, []).append(header)
            self._candidates = candidates
        return self._candidates


def _groups_in(path: str) -> list[_Group]:
    if os.path.isdir(path):
        return list(map(_Group, headers_under(path)))
    return [_Group([path])] if os.path.exists(path) else []
