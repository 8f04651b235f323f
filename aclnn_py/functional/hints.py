"""The types that the stubs give to parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.specs import Scalar, TensorSpec


class _HasArray(Protocol):
    def __array__(self) -> Any: ...


class _HasDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


class _TorchDType(Protocol):
    @property
    def is_floating_point(self) -> bool: ...


# A NumPy array, a device Tensor, or a torch or DLPack tensor.
TensorLike: TypeAlias = _HasArray | _HasDLPack
# The first operand, whose kind the results have.
T = TypeVar("T", bound=TensorLike)

Operand: TypeAlias = TensorLike | complex
Operands: TypeAlias = Sequence[TensorLike | None]
Out: TypeAlias = TensorLike | TensorSpec
Outs: TypeAlias = Sequence[Out | None]
Number: TypeAlias = complex | np.generic | Scalar
Numbers: TypeAlias = Sequence[Number]
Int: TypeAlias = int | np.integer[Any]
Ints: TypeAlias = Int | Sequence[Int] | np.ndarray[Any, Any]
Float: TypeAlias = float | np.floating[Any] | np.integer[Any]
Floats: TypeAlias = Float | Sequence[Float] | np.ndarray[Any, Any]
Bools: TypeAlias = bool | Sequence[bool]
DTypeName: TypeAlias = str | int | type | DType | np.dtype[Any] | _TorchDType
FormatName: TypeAlias = str | int | Format
