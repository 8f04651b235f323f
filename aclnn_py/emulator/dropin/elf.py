"""Reads the dynamic symbols of a 64-bit little-endian ELF file."""

from __future__ import annotations

import struct
from pathlib import Path
from typing import BinaryIO, NamedTuple

from aclnn_py.emulator.dropin import DropInError

_HEADER = struct.Struct("<6s34xQ12xHH")
_SECTION = struct.Struct("<I20xQQI20x")
_SYMBOL = struct.Struct("<I2xH16x")
_MAGIC = b"\x7fELF\x02\x01"
_MACHINES = {b"\x3e\0": "x86_64", b"\xb7\0": "aarch64"}


class Symbols(NamedTuple):
    defined: set[str]
    undefined: set[str]


def machine(path: Path) -> str | None:
    """As `platform.machine` names it, if CANN runs there."""
    with open(path, "rb") as file:
        return _MACHINES.get(file.read(20)[18:])


def dynamic_symbols(path: Path) -> Symbols:
    table, names = _read_sections(path, ".dynsym", ".dynstr")
    symbols = Symbols(set(), set())
    for start, section in _SYMBOL.iter_unpack(table[: len(table) - len(table) % _SYMBOL.size]):
        (symbols.defined if section else symbols.undefined).add(_text_at(names, start))
    return symbols


def _read_sections(path: Path, *wanted: str) -> list[bytes]:
    """The content of each named section; empty for one that the file lacks."""
    try:
        with open(path, "rb") as file:
            magic, table_start, count, names_index = _HEADER.unpack(file.read(_HEADER.size))
            if magic != _MAGIC:
                raise ValueError("it is not a 64-bit little-endian ELF file")
            sections = list(_SECTION.iter_unpack(_read(file, table_start, count * _SECTION.size)))
            names = _read(file, *sections[names_index][1:3])
            places = {_text_at(names, name): (start, size) for name, start, size, _ in sections}
            return [_read(file, *places.get(name, (0, 0))) for name in wanted]
    except (OSError, ValueError, IndexError, struct.error) as error:
        raise DropInError(f"cannot read the library {path}: {error}. Reinstall it") from None


def _read(file: BinaryIO, start: int, size: int) -> bytes:
    if start + size > file.seek(0, 2):
        raise ValueError("it is cut short")
    file.seek(start)
    return file.read(size)


def _text_at(table: bytes, start: int) -> str:
    return table[start : table.find(b"\0", start)].decode("ascii", "replace")
