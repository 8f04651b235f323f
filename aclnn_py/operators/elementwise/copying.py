"""Copies, casts and fills."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.rule import scalar_value
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator

_CONVERTIBLE = (*dt.ALL_STANDARD, *dt.OCP_FLOAT8S)
_COPYABLE = (*_CONVERTIBLE, dt.HIFLOAT8, dt.FLOAT8_E8M0)
_CAST = PerChip(dt.ALL_STANDARD, _CONVERTIBLE)
_CAST_ON_CHIP = PerChip(dt.ALL_STANDARD, (*_CONVERTIBLE, dt.HIFLOAT8, dt.COMPLEX32, *dt.FLOAT4S))
_ZEROED = PerChip((*dt.STANDARD, dt.UINT16), (*dt.STANDARD, dt.UINT16, *dt.OCP_FLOAT8S))


def _convert_block(out: Array, source: Array) -> None:
    # ml_dtypes does not convert between every pair of its own types and NumPy's.
    if source.dtype != out.dtype and source.dtype.itemsize == 1 and source.dtype.kind not in "biu":
        source = source.astype(np.float32)
    store(out, source if source.dtype == out.dtype else widen(source))


def copy_into(source: Array, out: Array) -> None:
    fill_in_blocks(_convert_block, out, source)


def _copy(source: TensorArg, out: TensorArg) -> Launch:
    if out.is_empty:
        return NOTHING
    convertible = source.dtype in _CONVERTIBLE and out.dtype in _CONVERTIBLE
    if not convertible and (source.dtype is not out.dtype or out.dtype.is_packed):
        raise not_emulated(f"a cast from {source.dtype} to {out.dtype}")
    return Launch(copy_into, [source], [out], fills_outputs=True)


def _fill(out: TensorArg, value: Array) -> Launch:
    if out.is_empty:
        return NOTHING
    return Launch(lambda array: copy_into(value, array), [], [out], fills_outputs=True)


@operator(
    "aclnnInplaceCopy",
    inout=1,
    dtypes=_CONVERTIBLE,
    checks="all",
    note="hifloat8 and float8_e8m0 are copied, but not converted",
)
def inplace_copy(chip: Chip, self: TensorArg, src: TensorArg) -> Launch:
    checks.require_dtype(_COPYABLE, self, src)
    checks.require_max_rank(self, src)
    if src.shape != self.shape:
        checks.require_shape(checks.broadcast_shape(self, src), self)
    return _copy(src, self)


def _converted(chip: Chip, self: TensorArg, dtype: DType) -> Output:
    return like(self, dtype)


@operator(
    "aclnnCast",
    _converted,
    dtypes=_CAST,
    checks="all",
    note="no hifloat8, complex32 or 4-bit types",
)
def cast(chip: Chip, self: TensorArg, dtype: DType, out: TensorArg) -> Launch:
    allowed = dtypes_on(chip, _CAST_ON_CHIP)
    checks.require_dtype(allowed, self)
    targets = (*allowed, dt.INT4) if chip.is_950 else allowed
    checks.require(dtype in targets, f"dtype is {dtype}; it must be {checks.one_of(targets)}")
    checks.require_max_rank(self)
    checks.require_same_shape(self, out)
    if not self.is_empty:
        checks.require_dtype([dtype], out, status=checks.LATE)
    return _copy(self, out)


@operator("aclnnInplaceFillScalar", inout=1, dtypes=dt.ALL_STANDARD, checks="all")
def fill_scalar(chip: Chip, self: TensorArg, value: ScalarArg) -> Launch:
    checks.require_dtype(dt.ALL_STANDARD, self)
    promote(self.dtype, value.dtype)
    checks.require_max_rank(self)
    return _fill(self, scalar_value(value, self.dtype))


@operator("aclnnInplaceFillTensor", inout=1, dtypes=dt.STANDARD, checks="all")
def fill_tensor(chip: Chip, self: TensorArg, value: TensorArg) -> Launch:
    checks.require_dtype(dt.STANDARD, self)
    checks.require_max_rank(self)
    checks.require(value.shape in ((), (1,)), f"value is {value.shape}; it must be () or (1,)")
    launch = _copy(value, self)
    if self.is_empty:
        return launch
    return launch._replace(kernel=lambda source, out: copy_into(source.reshape(()), out))


@operator(
    "aclnnInplaceZero", inout=1, dtypes=_ZEROED, checks="all", note="no hifloat8 or 4-bit types"
)
def zero(chip: Chip, self: TensorArg) -> Launch:
    if chip.is_950 and self.dtype in (dt.HIFLOAT8, *dt.FLOAT4S):
        raise not_emulated(f"zeroing {self.dtype}")
    checks.require_dtype(dtypes_on(chip, _ZEROED), self)
    return _fill(self, np.zeros((), self.dtype.numpy))


@operator("aclnnInplaceOne", inout=1, dtypes=dt.ORDERED, checks="all")
def one(chip: Chip, self: TensorArg) -> Launch:
    checks.require_dtype(dt.ORDERED, self)
    checks.require_max_rank(self)
    return _fill(self, np.ones((), self.dtype.numpy))
