"""What a reference gets, and what it may say about each output."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.specs import Scalar, TensorSpec
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import parameter_names


class Arguments:
    """A call's arguments as attributes, by their header names.

    A tensor, an output too, is the array that it held before the call: floats as float64, complex
    numbers as complex128, integers and booleans as they are. A scalar is a Python number.
    """

    def __init__(self, case: Case, chip: Chip, arrays: Mapping[str, Any]) -> None:
        self.chip = chip
        self._case = case
        self._arrays = arrays

    def __getitem__(self, name: str) -> Any:
        value = self._arrays.get(name, self._case.args[name])
        if isinstance(value, list | tuple):
            return [each.value if isinstance(each, Scalar) else each for each in value]
        return value.value if isinstance(value, Scalar) else value

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name if name in self._case.args else f"{name}Optional"]
        except KeyError:
            raise AttributeError(name) from None

    def in_order(self) -> list[Any]:
        """All of them as the header lists them, for families whose names differ."""
        return [self[name] for name in parameter_names(self._case.op)]

    def spec_of(self, name: str) -> TensorSpec:
        """How a tensor (or the first of a list) was described."""
        value = self._case.args[name]
        spec: TensorSpec = (value[0] if isinstance(value, list | tuple) else value).spec
        return spec

    def given(self, name: str) -> Any:
        """The argument as the case has it."""
        return self._case.args[name]

    def dtype_of(self, name: str) -> DType:
        """The dtype that a tensor (or the first of a list) really has."""
        return self.spec_of(name).acl_dtype


@dataclass(frozen=True)
class Close:
    """Within the tolerance of `assert_close`, whose arguments these are. A bare array means this.

    `dtype` is the narrowest dtype that values pass through, if that is not the output's.
    """

    values: Array
    reduction_length: int = 1
    cube_math_type: int = 0
    dtype: DType | None = None
    scale: float | Array | None = None


@dataclass(frozen=True)
class Exact:
    """Equal once cast to the output's dtype: for operators that only move or select values."""

    values: Array


@dataclass(frozen=True)
class Holds:
    """A property of the output (widened like the arguments), for results with no single value."""

    description: str
    test: Callable[[Array], object]


class Unspecified:
    """The operator may write here, and what it writes is its own business."""


UNSPECIFIED = Unspecified()

# By output name, one of the above (a list of them for a tensor list). Every tensor that is not
# named must keep its values. An output whose shape depends on the data must get the expected shape.
Expected: TypeAlias = Mapping[str, Any]
Reference: TypeAlias = Callable[[Arguments], Expected]


def summed(call: Arguments, name: str, values: Array, terms: int) -> Close | Exact:
    """Integers must be exact; floats may round as a sum of this many terms does."""
    if call.dtype_of(name).kind in ("bool", "int", "uint"):
        return Exact(values)
    return Close(values, reduction_length=max(terms, 1))


def cancelling(values: Any, terms: int = 8, dtype: DType | None = None) -> Close:
    """A result whose terms are of the order of 1 and may cancel."""
    return Close(np.asarray(values), reduction_length=terms, dtype=dtype, scale=1.0)
