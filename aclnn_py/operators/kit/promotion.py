"""CANN's rules for combining and casting dtypes."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.refusal import Refusal

_PART_OF = {dt.COMPLEX32: dt.FLOAT16, dt.COMPLEX64: dt.FLOAT32, dt.COMPLEX128: dt.FLOAT64}
_COMPLEX_OF = {part: whole for whole, part in _PART_OF.items()}
_PROMOTABLE = frozenset({dt.BOOL, *dt.INTEGERS, *dt.FLOATS, dt.FLOAT64, *_PART_OF})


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
        return _COMPLEX_OF[_promote_pair(_PART_OF.get(first, first), _PART_OF.get(second, second))]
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
