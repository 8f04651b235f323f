"""Arguments that describe a value more exactly than a Python object does."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import DType, DTypeLike, as_dtype
from aclnn_py.abi.formats import Format, FormatLike, as_format, default_format
from aclnn_py.abi.layout import Shape

MAX_RANK = 25
INT64_MAX = 2**63 - 1

ShapeLike: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


def as_int(name: str, value: Any, low: int = -INT64_MAX - 1, high: int = INT64_MAX) -> int:
    """An integer of any type as a Python int within bounds, or an error that names it."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        shown = number if number.bit_length() < 128 else f"a {number.bit_length()}-bit integer"
        raise ValueError(f"{name} is {shown}, which does not fit: it must be in {low}..{high}")
    return number


def as_ints(name: str, values: Any, low: int = -INT64_MAX - 1) -> Shape:
    """A sequence of integers, or a single one, as a tuple."""
    if isinstance(values, str | bytes | set | frozenset | dict):
        raise TypeError(f"{name} must be a sequence of integers, not {type(values).__name__}")
    if not np.iterable(values):
        return (as_int(name, values, low),)
    return tuple(as_int(f"{name}[{i}]", value, low) for i, value in enumerate(values))


class TensorSpec:
    """A tensor's description with no memory behind it, for `Device.check`.

    Strides and the offset count elements. By default the tensor is row-major, its storage is just
    large enough, and its format follows its rank: NCL for 3, NCHW for 4, NCDHW for 5, else ND.
    """

    __slots__ = ("acl_dtype", "format", "offset", "shape", "storage_shape", "strides")

    def __init__(
        self,
        shape: ShapeLike,
        dtype: DTypeLike,
        format: FormatLike | None = None,
        strides: ShapeLike | None = None,
        offset: int = 0,
        storage_shape: ShapeLike | None = None,
    ) -> None:
        self.shape: Shape = as_ints("shape", shape, 0)
        rank = len(self.shape)
        if rank > MAX_RANK:
            raise ValueError(f"shape has {rank} dimensions; CANN holds at most {MAX_RANK}")
        self.acl_dtype: DType = as_dtype(dtype)
        if not self.acl_dtype.bits:
            raise ValueError(f"a tensor cannot have the dtype {self.acl_dtype}")
        self.format: Format = default_format(rank) if format is None else as_format(format)
        self.offset = as_int("offset", offset, 0)
        row_major = layout.contiguous_strides(self.shape)
        self.strides: Shape = row_major if strides is None else as_ints("strides", strides, 0)
        if len(self.strides) != rank:
            raise ValueError(f"strides is {self.strides}, but shape {self.shape} needs {rank}")
        end = layout.element_range(self.shape, self.strides, self.offset)[1]
        if max((end, *self.strides)) > INT64_MAX:
            raise ValueError(f"shape {self.shape} spans more elements than int64 can count")
        if storage_shape is not None:
            self.storage_shape: Shape = as_ints("storage_shape", storage_shape, 0)
        elif self.strides == row_major and not self.offset:
            self.storage_shape = self.shape
        else:
            self.storage_shape = (0 if 0 in self.shape else end,)
        if len(self.storage_shape) > MAX_RANK:
            raise ValueError(f"storage_shape has more than CANN's {MAX_RANK} dimensions")

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.acl_dtype.numpy

    def _fields(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in self.__slots__)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorSpec) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def __repr__(self) -> str:
        return (
            f"TensorSpec({self.shape}, {self.acl_dtype.name!r}, {self.format.name!r}, "
            f"strides={self.strides}, offset={self.offset}, storage_shape={self.storage_shape})"
        )


class Scalar:
    """A number with a dtype, for the calls where the dtype of an aclScalar matters.

    A plain Python number is sent as bool, int64, float64 or complex128.
    """

    __slots__ = ("acl_dtype", "bits", "value")

    def __init__(self, value: Any, dtype: DTypeLike) -> None:
        self.acl_dtype: DType = as_dtype(dtype)
        if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
            value = value.item()
        if not isinstance(value, numbers.Complex):
            raise TypeError(f"a scalar must be a number, not {type(value).__name__}")
        self.value: Any = value
        self.bits = _encode(value, self.acl_dtype)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.acl_dtype.numpy

    def __eq__(self, other: object) -> bool:
        same_type = isinstance(other, Scalar) and self.acl_dtype is other.acl_dtype
        return same_type and self.bits == other.bits  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash(self.bits)

    def __repr__(self) -> str:
        return f"Scalar({self.value!r}, {self.acl_dtype.name!r})"


def _encode(value: Any, dtype: DType) -> bytes:
    if not dtype.bits or dtype.numpy.names:
        raise ValueError(f"a scalar cannot have the dtype {dtype}")
    if value.imag and not dtype.is_complex:
        raise ValueError(f"the scalar {value} is complex, which {dtype} cannot hold")
    if dtype.is_floating or dtype.is_complex:
        try:
            number = complex(value) if dtype.is_complex else float(value.real)
        except OverflowError:
            raise ValueError(f"the scalar is too large for {dtype}") from None
        with np.errstate(over="ignore"):
            return np.array(number).astype(dtype.numpy).tobytes()
    if value.real % 1:  # NaN, and so true, for NaN and the infinities
        raise ValueError(f"the scalar {value} is not a whole number, which {dtype} cannot hold")
    limits = np.iinfo(dtype.numpy) if dtype.is_integer else None
    low, high = (limits.min, limits.max) if limits else (0, 1)
    whole = as_int(f"the {dtype} scalar", int(value.real), low, high)
    return np.array(whole, dtype.numpy).tobytes()
