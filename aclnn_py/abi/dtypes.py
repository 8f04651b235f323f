"""aclDataType: codes, names and their NumPy counterparts."""

from __future__ import annotations

import functools
from typing import Any, Literal, TypeAlias

import numpy as np
import numpy.typing as npt

from aclnn_py.abi import forks

Array: TypeAlias = npt.NDArray[Any]
Kind: TypeAlias = Literal["bool", "int", "uint", "float", "complex", "other"]

_BY_CODE: dict[int, DType] = {}
_BY_NAME: dict[str, DType] = {}
_FROM_ML_DTYPES = ("bfloat16", "float8_e5m2", "float8_e4m3fn")
_RAW_BITS = ("complex32", "hifloat8", "float8_e8m0")


class DType:
    """One aclDataType. There is one object per type, so compare with `is`."""

    def __init__(self, code: int, name: str, bits: int, kind: Kind) -> None:
        self.code = code
        self.name = name
        self.bits = bits
        self.kind = kind
        self.is_floating = kind == "float"
        self.is_complex = kind == "complex"
        self.is_integer = kind in ("int", "uint")
        self.is_packed = bits < 8
        self.alignment = max(bits // (16 if self.is_complex else 8), 1)
        _BY_CODE[code] = _BY_NAME[name] = self

    @forks.cached_property
    def numpy(self) -> np.dtype[Any]:
        """The NumPy dtype. A type that NumPy lacks is a one-field record of its raw bits."""
        if self.name in _FROM_ML_DTYPES:
            import ml_dtypes  # slow to import, and float32 programs never need it

            scalar_type: type[np.generic] = getattr(ml_dtypes, self.name)
            return np.dtype(scalar_type)
        if self.is_packed or self.name in _RAW_BITS:
            return np.dtype([(self.name, f"u{max(self.bits // 8, 1)}")])
        return np.dtype(self.name)

    def nbytes(self, count: int) -> int:
        return (count * self.bits + 7) // 8

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return dtype_from_code, (self.code,)


UNDEFINED = DType(-1, "undefined", 0, "other")
FLOAT32 = DType(0, "float32", 32, "float")
FLOAT16 = DType(1, "float16", 16, "float")
INT8 = DType(2, "int8", 8, "int")
INT32 = DType(3, "int32", 32, "int")
UINT8 = DType(4, "uint8", 8, "uint")
INT16 = DType(6, "int16", 16, "int")
UINT16 = DType(7, "uint16", 16, "uint")
UINT32 = DType(8, "uint32", 32, "uint")
INT64 = DType(9, "int64", 64, "int")
UINT64 = DType(10, "uint64", 64, "uint")
FLOAT64 = DType(11, "float64", 64, "float")
BOOL = DType(12, "bool", 8, "bool")
STRING = DType(13, "string", 0, "other")
COMPLEX64 = DType(16, "complex64", 64, "complex")
COMPLEX128 = DType(17, "complex128", 128, "complex")
BFLOAT16 = DType(27, "bfloat16", 16, "float")
INT4 = DType(29, "int4", 4, "int")
UINT1 = DType(30, "uint1", 1, "uint")
COMPLEX32 = DType(33, "complex32", 32, "complex")
HIFLOAT8 = DType(34, "hifloat8", 8, "float")
FLOAT8_E5M2 = DType(35, "float8_e5m2", 8, "float")
FLOAT8_E4M3FN = DType(36, "float8_e4m3fn", 8, "float")
FLOAT8_E8M0 = DType(37, "float8_e8m0", 8, "float")
FLOAT6_E3M2 = DType(38, "float6_e3m2", 6, "float")
FLOAT6_E2M3 = DType(39, "float6_e2m3", 6, "float")
FLOAT4_E2M1 = DType(40, "float4_e2m1", 4, "float")
FLOAT4_E1M2 = DType(41, "float4_e1m2", 4, "float")

ALL_DTYPES = tuple(_BY_CODE.values())

# The vendor's lists of dtypes are mostly one of these groups, with a few more or less.
HALVES = (FLOAT16, BFLOAT16)
FLOATS = (FLOAT32, *HALVES)
FLOATS_BUT_BF16 = (FLOAT32, FLOAT16)
ALL_FLOATS = (*FLOATS, FLOAT64)
COMPLEXES = (COMPLEX64, COMPLEX128)
INEXACT = (*ALL_FLOATS, *COMPLEXES)
INDEXES = (INT32, INT64)
SIGNED_INTEGERS = (INT8, INT16, *INDEXES)
INTEGERS = (*SIGNED_INTEGERS, UINT8)
WHOLE = (*INTEGERS, BOOL)
WIDE_UNSIGNED = (UINT16, UINT32, UINT64)
BASIC = (*FLOATS, *INTEGERS)
NUMBERS = (*BASIC, FLOAT64)
ALL_NUMBERS = (*NUMBERS, *COMPLEXES)
ORDERED = (*NUMBERS, BOOL)
ALL_ORDERED = (*ORDERED, *WIDE_UNSIGNED)
STANDARD = (*ORDERED, *COMPLEXES)
# Every dtype that we compute in. The others can be copied, and little else.
ALL_STANDARD = (*ALL_ORDERED, *COMPLEXES)
OCP_FLOAT8S = (FLOAT8_E4M3FN, FLOAT8_E5M2)
FLOAT8S = (*OCP_FLOAT8S, HIFLOAT8)
# E8M0 is a bare exponent, which only scales are held in.
ALL_FLOAT8S = (*FLOAT8S, FLOAT8_E8M0)
FLOAT4S = (FLOAT4_E2M1, FLOAT4_E1M2)

# CANN's own spellings, where they differ from NumPy's. "float" is 32 bits wide there.
_ALIASES = {"float": FLOAT32, "half": FLOAT16, "double": FLOAT64}
_SHORT = (("bfloat", "bf"), ("float", "f"), ("uint", "u"), ("int", "i"), ("complex", "c"))

DTypeLike: TypeAlias = "DType | npt.DTypeLike"


def dtype_from_code(code: int) -> DType:
    """The dtype with this aclDataType value; UNDEFINED if there is none."""
    return _BY_CODE.get(code, UNDEFINED)


def as_dtype(value: object) -> DType:
    """The dtype meant by a name (any letter case), a NumPy dtype or type, or a torch dtype."""
    if isinstance(value, DType):
        return value
    if isinstance(value, str):
        return _from_name(value)
    if type(value).__module__ == "torch":
        return _from_name(str(value).removeprefix("torch."))
    if isinstance(value, np.dtype | type):
        return _from_numpy(np.dtype(value))
    raise TypeError(f"expected a dtype or its name, such as 'float32', not {value!r}")


def short_name(name: str) -> str:
    """Such as f16 or i8. It counts bits, where NumPy's codes count bytes."""
    matches = (short + name.removeprefix(long) for long, short in _SHORT if name.startswith(long))
    return next(matches, name)


_ALIASES |= {short_name(name): dtype for name, dtype in _BY_NAME.items()}


def _from_name(name: str) -> DType:
    key = name.strip().lower().removeprefix("acl_")
    dtype = _BY_NAME.get(key) or _ALIASES.get(key)
    if dtype is None:
        raise ValueError(f"unknown dtype {name!r}; the dtypes are {', '.join(_BY_NAME)}")
    return dtype


@functools.cache
def _from_numpy(numpy_dtype: np.dtype[Any]) -> DType:
    fields = numpy_dtype.names
    dtype = _BY_NAME.get(fields[0] if fields else numpy_dtype.name)
    if dtype is None or (numpy_dtype != dtype.numpy and numpy_dtype.newbyteorder() != dtype.numpy):
        raise TypeError(f"CANN has no dtype that matches NumPy's {numpy_dtype}")
    return dtype
