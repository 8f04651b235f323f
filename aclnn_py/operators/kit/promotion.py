"""CANN's rules for combining and casting dtypes."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.refusal import Refusal

PART_OF = {dt.COMPLEX32: dt.FLOAT16, dt.COMPLEX64: dt.FLOAT32, dt.COMPLEX128: dt.FLOAT64}
COMPLEX_OF = {part: whole for whole, part in PART_OF.items()}
_PROMOTABLE = frozenset({dt.BOOL, *dt.INTEGERS, *dt.FLOATS, dt.FLOAT64, *PART_OF})


def promote(*dtypes: DType) -> DType:
    """The vendor's PromoteType, from left to right; a refusal where there is no common dtype."""
    return functools.reduce(_promote_pair, dtypes)


@functools.cache
def _promote_pair(first: DType, second: DType) -> DType:
    if first is second:
        return first
    if first in dt.WIDE_UNSIGNED and second in dt.COMPLEXES:
        return dt.COMPLEX128 if first is dt.UINT64 else second
    if first not in _PROMOTABLE or second not in _PROMOTABLE:
        raise Refusal(f"{first} and {second} have no common dtype; cast one of them")
    if dt.BOOL in (first, second):
        return second if first is dt.BOOL else first
    if first.is_integer != second.is_integer:
        return second if first.is_integer else first
    if first.is_complex or second.is_complex:
        return COMPLEX_OF[_promote_pair(PART_OF.get(first, first), PART_OF.get(second, second))]
    if first.bits == second.bits:
        return dt.INT16 if first.is_integer else dt.FLOAT32
    return first if first.bits > second.bits else second


def can_cast(source: DType, target: DType) -> bool:
    """The vendor's CanCast: whether a result may be stored in an output."""
    if target is dt.BOOL:
        return source is dt.BOOL
    if source.is_complex:
        return target.is_complex
    return not (source.is_floating and target.is_integer)


def as_inexact(dtype: DType) -> DType:
    """Float32 for integers and booleans."""
    return dtype if dtype.is_floating or dtype.is_complex else dt.FLOAT32


def by_kind(strong: DType, weak: DType) -> DType:
    """`strong`, unless `weak` is of a higher kind."""
    if strong.is_complex:
        return strong
    if weak.is_complex and strong.is_floating:
        return promote(strong, dt.COMPLEX64)
    if weak.is_complex:
        return weak
    if not strong.is_floating and (strong is dt.BOOL or weak.is_floating):
        return promote(strong, weak)
    return strong


def default_dtype(scalar: ScalarArg) -> DType:
    if scalar.dtype.is_complex:
        return dt.COMPLEX64
    return dt.FLOAT32 if scalar.dtype.is_floating else scalar.dtype


def result_type(*operands: object) -> DType:
    """PyTorch's, by which torch_npu allocates: 0-d tensors, then scalars, count for their kind.

    Operands that are neither tensors nor scalars are passed over.
    """
    tensors = [each for each in operands if isinstance(each, TensorArg)]
    ranks = (
        [each.dtype for each in tensors if each.shape],
        [each.dtype for each in tensors if not each.shape],
        [default_dtype(each) for each in operands if isinstance(each, ScalarArg)],
    )
    return functools.reduce(by_kind, [promote(*dtypes) for dtypes in ranks if dtypes])
