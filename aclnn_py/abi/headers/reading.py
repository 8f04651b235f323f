"""Reads every operator of some headers at once."""

from __future__ import annotations

import os

from aclnn_py.abi.headers.errors import HeaderError, HeaderWarning
from aclnn_py.abi.headers.files import MAX_HEADER_BYTES, PathLike, headers_under, warn_skipped
from aclnn_py.abi.headers.operators import (
    PHASE_ONE_SUFFIX,
    Declared,
    Unreadable,
    declared_operators,
    reconcile,
)
from aclnn_py.abi.relay import warn
from aclnn_py.abi.signature import Signature
from aclnn_py.abi.text import TextError, normalize_text, read_text


class _Operators(dict[str, Signature]):
    """Signatures by name. Looking up an operator that was left out raises with the cause."""

    def __init__(self) -> None:
        super().__init__()
        self.unreadable: dict[str, Unreadable] = {}

    def __missing__(self, name: str) -> Signature:
        if name in self.unreadable:
            raise HeaderError(str(self.unreadable[name]))
        raise KeyError(name)


def read_headers(*paths: PathLike) -> dict[str, Signature]:
    """The operators that these header files, or folders of them, declare, by name.

    A declaration that cannot be read costs that operator only: a HeaderWarning gives the file,
    line and cause, and looking the operator up in the result raises HeaderError with the same.

    Raises HeaderError if no operator is declared at all, or if a file that is named here is not
    text or is larger than 4 MiB, and OSError if it cannot be opened.
    """
    if not paths:
        raise TypeError("read_headers needs at least one header file or folder")
    names = [os.fsdecode(path) for path in paths]
    declared = []
    for name in names:
        declared += _read_folder(name) if os.path.isdir(name) else _read_file(name)
    return _collect(declared, names)


def parse_operators(text: str, origin: str) -> dict[str, Signature]:
    """Like `read_headers`, for a header's text. `origin` stands for the file's name."""
    if len(text) > MAX_HEADER_BYTES:
        raise HeaderError(f"{origin}: it is larger than the limit of {MAX_HEADER_BYTES:,} bytes")
    return _collect(declared_operators(normalize_text(text), origin), [origin])


def _read_file(path: str) -> list[Declared]:
    try:
        text = read_text(path, MAX_HEADER_BYTES, lenient=True)
    except TextError as error:
        raise HeaderError(str(error)) from None
    return declared_operators(text, path)


def _read_folder(folder: str) -> list[Declared]:
    declared, spare = map(_read_files, headers_under(folder))
    names = {each.name for each in declared}
    return declared + [each for each in spare if each.name not in names]


def _read_files(paths: list[str]) -> list[Declared]:
    declared = []
    for path in paths:
        try:
            declared += _read_file(path)
        except (HeaderError, OSError) as error:
            warn_skipped(error)
    return declared


def _collect(declared: list[Declared], origins: list[str]) -> dict[str, Signature]:
    if not declared:
        subject = origins[0] if len(origins) == 1 else f"each of {', '.join(origins)}"
        raise HeaderError(
            f"{subject} declares no operator: there is no function named <name>{PHASE_ONE_SUFFIX}"
        )
    operators = _Operators()
    for name, operator in reconcile(declared).items():
        if isinstance(operator, Unreadable):
            operators.unreadable[name] = operator
            warn(HeaderWarning(str(operator)))
        else:
            operators[name] = operator
    return operators
