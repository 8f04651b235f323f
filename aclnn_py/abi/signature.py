"""Declarations as they were read from a header."""

from __future__ import annotations

from typing import NamedTuple


class Parameter(NamedTuple):
    """One parameter. `ctype` has one spelling per type, such as "const aclTensor*" or "int64_t"."""

    name: str
    ctype: str


class Function(NamedTuple):
    """Any C function."""

    name: str
    returns: str
    parameters: tuple[Parameter, ...]


class Signature(NamedTuple):
    """An operator. `parameters` are phase one's, without the workspace size and the executor."""

    name: str
    parameters: tuple[Parameter, ...]
    header: str
    line: int

    def __str__(self) -> str:
        parameters = ", ".join(f"{each.ctype} {each.name}" for each in self.parameters)
        return f"{self.name}({parameters})"
