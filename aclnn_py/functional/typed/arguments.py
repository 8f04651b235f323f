"""What the typed functions' arguments have in common."""

from __future__ import annotations

from typing import Any, TypeVar

from aclnn_py.abi.formats import Format, default_format
from aclnn_py.abi.specs import Scalar, as_int
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.values import as_real

# A NumPy array, a device Tensor or a torch tensor. Results are of the same kind.
Operand = TypeVar("Operand")

_ROW_MAJOR_LABELS = (Format.ND, Format.NCL, Format.NCHW, Format.NCDHW)


def real_scalar(name: str, value: Any) -> float | Scalar:
    """CANN would read a complex scalar as 0."""
    if isinstance(value, Scalar):
        as_real(name, value.value)
        return value
    return as_real(name, value)


def cube_mode(value: Any) -> int:
    return as_int("cube_math_type", value, -128, 127)


def labelled_by_rank(tensor: Tensor) -> Tensor:
    """The tensor under the format that operators expect for its rank.

    A label that promises another order of the axes is left for the operator to judge.
    """
    spec = tensor._spec
    label = default_format(len(spec.shape))
    if spec.format is label or spec.format not in _ROW_MAJOR_LABELS:
        return tensor
    return tensor.with_format(label)
