"""What an operator's checks see of its arguments: descriptions, never data."""

from __future__ import annotations

import math

from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape


class TensorArg:
    """An aclTensor as one call received it. `name` is the header's name for the parameter."""

    __slots__ = (
        "address",
        "dtype",
        "format",
        "handle",
        "name",
        "offset",
        "shape",
        "storage_shape",
        "strides",
    )

    def __init__(
        self,
        name: str,
        handle: int,
        shape: Shape,
        dtype: DType,
        strides: Shape,
        offset: int,
        format: Format,
        storage_shape: Shape,
        address: int,
    ) -> None:
        self.name = name
        self.handle = handle
        self.shape = shape
        self.dtype = dtype
        self.strides = strides
        self.offset = offset
        self.format = format
        self.storage_shape = storage_shape
        self.address = address

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_empty(self) -> bool:
        """The vendor's IsEmpty(), which looks at the view."""
        return 0 in self.shape

    @property
    def storage_is_empty(self) -> bool:
        """The vendor's Size() == 0, which looks at the storage."""
        return 0 in self.storage_shape

    @property
    def is_contiguous(self) -> bool:
        return layout.is_contiguous(self.shape, self.strides)

    def __repr__(self) -> str:
        return f"{self.dtype}{list(self.shape)}"


class ScalarArg:
    """An aclScalar. `value` is a Python bool, int, float or complex, as `dtype` says."""

    __slots__ = ("dtype", "name", "value")

    def __init__(self, name: str, value: complex, dtype: DType) -> None:
        self.name = name
        self.value = value
        self.dtype = dtype

    @property
    def real(self) -> float:
        """The value as CANN reads it for a real type: a complex scalar reads as 0."""
        return 0.0 if self.dtype.is_complex else self.value.real

    def __repr__(self) -> str:
        return repr(self.value)
