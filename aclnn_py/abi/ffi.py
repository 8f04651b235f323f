"""cffi's types for the functions that the headers declare.

Handles and untyped pointers are `uintptr_t`, so that Python sees a plain int (0 is NULL) and no
cdata object is made for them. Enums are `int`. Strings and pointers to numbers stay as they are.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, cast

import _cffi_backend

from aclnn_py.abi.headers.bundled import bundled_typedefs
from aclnn_py.abi.headers.operators import PHASE_ONE_TAIL, PHASE_TWO, STATUS
from aclnn_py.abi.signature import Function, Signature

if TYPE_CHECKING:
    import cffi

# The kind that cffi's compiled modules use. It reads a type's name in C, where cffi.FFI() spends
# a fifth of our start-up on loading a parser.
ffi = cast("cffi.FFI", _cffi_backend.FFI())
_UINTPTR = ffi.typeof("uintptr_t")


def function_type(function: Function) -> Any:
    """The type of a pointer to this function, for `ffi.cast` and `ffi.callback`."""
    return _pointer_type(function.returns, *(each.ctype for each in function.parameters))


def phase_one_type(signature: Signature) -> Any:
    """The type of a pointer to this operator's <name>GetWorkspaceSize."""
    return _pointer_type(STATUS, *(each.ctype for each in signature.parameters), *PHASE_ONE_TAIL)


def phase_two_type() -> Any:
    """The type of a pointer to any operator's second function."""
    return _pointer_type(STATUS, *PHASE_TWO)


def address_of(cdata: Any) -> int:
    """Where a cffi pointer, array or callback points."""
    return int(ffi.cast(_UINTPTR, cdata))


@functools.cache
def _pointer_type(returns: str, *parameters: str) -> Any:
    arguments = ", ".join(map(_machine_type, parameters)) or "void"
    return ffi.typeof(f"{_machine_type(returns)}(*)({arguments})")


@functools.cache
def _machine_type(ctype: str) -> str:
    """The type in the words of plain C, with typedefs resolved and handles as integers."""
    depth = ctype.count("*")
    base = " ".join(word for word in ctype.replace("*", " ").split() if word != "const")
    meaning = bundled_typedefs().get(base)
    if depth and (base == "void" or meaning in ("struct", "union")):
        return "uintptr_t" + "*" * (depth - 1)
    if meaning is not None:
        return _machine_type(("int" if meaning == "enum" else meaning) + "*" * depth)
    return ("_Bool" if base == "bool" else base) + "*" * depth
