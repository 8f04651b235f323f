"""Reads the arguments of a call that came through c/forward.h."""

from __future__ import annotations

import functools
import struct
from typing import Any

from aclnn_py.abi.ffi import ffi
from aclnn_py.emulator.dropin.native import Native

_INTEGER_CODES = {1: "b7x", 2: "h6x", 4: "i4x", 8: "q"}
_OTHER_CODES = {"_Bool": "?7x", "float": "f4x", "double": "d"}


class ArgumentReader:
    """Takes a forwarded call's arguments from the registers and the stack."""

    def __init__(self, ctype: Any) -> None:
        codes = list(map(_struct_code, ctype.args))
        self._classes = "".join(map(number_class, ctype.args)).encode()
        self._words = struct.Struct("=" + "".join(codes))
        self._pointers = [(i, each) for i, each in enumerate(ctype.args) if each.kind == "pointer"]

    def read(self, native: Native, arguments: int) -> list[Any]:
        words = ffi.new("char[]", self._words.size)
        native.read_arguments(arguments, self._classes, words)
        values = list(self._words.unpack(ffi.buffer(words)))
        for position, ctype in self._pointers:
            values[position] = ffi.cast(ctype, values[position])
        return values


def number_class(ctype: Any) -> str:
    """The letter for its width, in the way of `struct`."""
    return _struct_code(ctype)[0].lower().replace("?", "b")


def _struct_code(ctype: Any) -> str:
    """Only the low bytes of a word count: a caller may leave anything in the others."""
    if ctype.kind == "pointer":
        return "Q"
    if ctype.cname in _OTHER_CODES:
        return _OTHER_CODES[ctype.cname]
    code = _INTEGER_CODES[ffi.sizeof(ctype)]
    return code if int(ffi.cast(ctype, -1)) < 0 else code[0].upper() + code[1:]


@functools.cache
def reader_for(ctype: Any) -> ArgumentReader:
    return ArgumentReader(ctype)
