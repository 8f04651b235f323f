"""The dtypes that torch_npu allocates, where they are not the operands' common one."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.promotion import COMPLEX_OF, PART_OF, as_inexact, promote, result_type


def truth(*arguments: Any) -> DType:
    return dt.BOOL


def floating(*arguments: Any) -> DType:
    return as_inexact(result_type(*arguments[:2]))


def widest(first: TensorArg, second: TensorArg, *others: Any) -> DType:
    """For the operators that take no other output, even where one input is 0-d."""
    return promote(first.dtype, second.dtype)


def dtype_of_second(first: Any, second: TensorArg, *others: Any) -> DType:
    return second.dtype


def real_part(self: TensorArg) -> DType:
    return PART_OF.get(self.dtype, self.dtype)


def complex_whole(part: TensorArg, other: TensorArg) -> DType:
    return COMPLEX_OF.get(part.dtype, dt.COMPLEX64)
