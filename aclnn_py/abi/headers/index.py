"""Finds one operator among hundreds of headers without parsing the others."""

from __future__ import annotations

import os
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
        self._roots = [_Root(os.path.abspath(path)) for path in self.paths]

    def names(self) -> list[str]:
        """Every operator that is declared, readable or not, sorted. This parses every header."""
        return sorted({name for root in self._roots for name in root.names()})

    def find(self, name: str) -> Signature | None:
        """The operator, or None. Raises HeaderError if it is declared but cannot be read."""
        for root in self._roots:
            operator = root.find(name)
            if isinstance(operator, Unreadable):
                raise HeaderError(str(operator))
            if operator is not None:
                return operator
        return None

    def __repr__(self) -> str:
        return f"HeaderIndex({', '.join(repr(str(path)) for path in self.paths)})"


class _Header:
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

    def candidates(self) -> set[str]:
        """The names of its operators, and of any that it merely mentions."""
        pieces = self._data.split(PHASE_ONE_SUFFIX.encode())[:-1]
        return {piece[len(piece.rstrip(_NAME_BYTES)) :].decode() for piece in pieces}

    def operators(self) -> dict[str, Declared]:
        if self._operators is None:
            text = decode_text(self._data, lenient=True)
            self._operators = reconcile(declared_operators(text, self._path))
        return self._operators


class _Root:
    """One of an index's paths."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._candidates: dict[str, list[_Header]] | None = None

    def names(self) -> list[str]:
        return [name for name in self._scan() if self.find(name) is not None]

    def find(self, name: str) -> Declared | None:
        parsed = [header.operators() for header in self._scan().get(name, ())]
        return reconcile(each[name] for each in parsed if name in each).get(name)

    def _scan(self) -> dict[str, list[_Header]]:
        if self._candidates is None:
            candidates: dict[str, list[_Header]] = {}
            for path in self._files():
                try:
                    header = _Header(path)
                except (TextError, OSError) as error:
                    warn_skipped(error)
                    continue
                for name in header.candidates():
                    candidates.setdefault(name, []).append(header)
            self._candidates = candidates
        return self._candidates

    def _files(self) -> list[str]:
        if os.path.isdir(self._path):
            return headers_under(self._path)
        return [self._path] if os.path.exists(self._path) else []
