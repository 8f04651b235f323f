"""Python values as the C values of an operator's parameters. Each error names the parameter."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.formats import as_format
from aclnn_py.abi.signature import parameter_kind
from aclnn_py.abi.specs import Scalar, as_int
from aclnn_py.binding.context import new

Converter = Callable[[str, Any], Any]

_FLOAT32_MAX = float(np.finfo(np.float32).max)


def as_bool(name: str, value: Any) -> bool:
    if isinstance(value, int | np.integer | np.bool_) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def as_real(name: str, value: Any) -> float:
    if _is_numpy_number(value):
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for a floating-point number") from None


def as_float32(name: str, value: Any) -> float:
    number = as_real(name, value)
    if math.isfinite(number) and abs(number) > _FLOAT32_MAX:
        raise ValueError(f"{name} is {number}, which does not fit a 32-bit float")
    return number


def as_items(name: str, values: Any, convert: Converter) -> list[Any]:
    if isinstance(values, np.ndarray) and values.ndim == 1:
        values = values.tolist()
    if not isinstance(values, list | tuple | range):
        raise TypeError(f"{name} must be a list or a tuple, not {type(values).__name__}")
    return [convert(f"{name}[{index}]", value) for index, value in enumerate(values)]


def as_scalar(name: str, value: Any) -> tuple[Any, int]:
    """A buffer with an aclScalar's bits, and its aclDataType."""
    if _is_numpy_number(value):
        value = Scalar(value, value.dtype)
    if isinstance(value, Scalar):
        return new("char[]", value.bits), value.acl_dtype.code
    if isinstance(value, bool):
        return new("_Bool*", value), dt.BOOL.code
    if isinstance(value, int):
        return new("int64_t*", as_int(name, value)), dt.INT64.code
    if isinstance(value, numbers.Real):
        return new("double*", as_real(name, value)), dt.FLOAT64.code
    if isinstance(value, complex):
        return new("double[]", (value.real, value.imag)), dt.COMPLEX128.code
    raise TypeError(f"{name} must be a number or a Scalar, not {type(value).__name__}")


def converter_for(ctype: str) -> Converter:
    """For a parameter that is passed as it is, with no descriptor."""
    kind = parameter_kind(ctype)
    if kind == "float":
        return as_float32 if ctype == "float" else as_real
    if ctype == "aclFormat":
        return _as_format_code
    if kind == "int":
        bits = 8 * ffi.sizeof(ctype)
        signed = int(ffi.cast(ctype, -1)) < 0
        low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)
        return lambda name, value: as_int(name, value, low, high)
    return {"bool": as_bool, "dtype": _as_dtype_code, "string": _as_string}[kind]


def _is_numpy_number(value: Any) -> bool:
    return (
        isinstance(value, np.generic | np.ndarray)
        and not value.ndim
        and value.dtype.kind not in "OSUMm"
    )


def _as_string(name: str, value: Any) -> Any:
    if value is None:
        return ffi.NULL
    if not isinstance(value, str | bytes):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    text = value.encode(errors="surrogateescape") if isinstance(value, str) else value
    if b"\0" in text:
        raise ValueError(f"{name} holds a NUL character, where C would cut it short")
    return new("char[]", text)


def _as_dtype_code(name: str, value: Any) -> int:
    return _as_enum(name, value, lambda: dt.as_dtype(value).code)


def _as_format_code(name: str, value: Any) -> int:
    return _as_enum(name, value, lambda: int(as_format(value)))


def _as_enum(name: str, value: Any, look_up: Callable[[], int]) -> int:
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return as_int(name, value, -(2**31), 2**31 - 1)
    try:
        return look_up()
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
