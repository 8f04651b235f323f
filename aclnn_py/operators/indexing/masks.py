"""Selecting by a mask, where the number of elements depends on the data."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.in_place import Change, changing
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator

_DTYPES = PerChip(dt.ORDERED, dt.ALL_ORDERED)
_MASK_DTYPES = (dt.BOOL, dt.UINT8)


def _select_rule(chip: Chip, self: TensorArg, mask: TensorArg) -> Output:
    return Output((math.prod(checks.broadcast_shape(self, mask)),), self.dtype, shape_from="data")


@operator("aclnnMaskedSelect", _select_rule, dtypes=_DTYPES, checks="all")
def masked_select(chip: Chip, self: TensorArg, mask: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _DTYPES), self, out)
    checks.require_dtype(_MASK_DTYPES, mask)
    checks.require_max_rank(self, mask)
    shape = checks.broadcast_shape(self, mask)
    checks.require_shape(_select_rule(chip, self, mask).shape, out)

    def kernel(x: Array, chosen: Array) -> Array:
        return np.asarray(np.broadcast_to(x, shape)[np.broadcast_to(chosen != 0, shape)])

    return NOTHING if out.is_empty else Launch(kernel, (self, mask), (out,), resizes_outputs=True)


@operator("aclnnInplaceMaskedScatter", inout=1, dtypes=dt.ORDERED, checks="all")
def masked_scatter(chip: Chip, self: TensorArg, mask: TensorArg, source: TensorArg) -> Launch:
    checks.require_dtype(dt.ORDERED, self)
    checks.require_dtype(_MASK_DTYPES, mask)
    checks.require_same_dtype(self, source)
    checks.require_max_rank(self, mask, source)
    fits = checks.broadcast_shape(self, mask) == self.shape
    checks.require(fits, f"mask is {mask.shape}; it must broadcast to selfRef's {self.shape}")

    def prepare(chosen: Array, values: Array) -> Change:
        chosen = np.broadcast_to(chosen != 0, self.shape or (1,))
        count = np.count_nonzero(chosen)
        if count > values.size:
            raise device_fault(f"mask selects {count} elements, but source has {values.size}")
        return lambda target: np.place(target, chosen, values.flat[:count])

    return NOTHING if self.is_empty else changing(prepare, self, (mask, source), self)


def _declare_nonzero(name: str, dtypes: DTypes, *, row_per_axis: bool) -> None:
    def kernel(x: Array) -> Array:
        found = np.argwhere(widen(x) != 0)
        return found.T if row_per_axis else found

    def rule(chip: Chip, self: TensorArg) -> Output:
        shape = (self.rank, self.size) if row_per_axis else (self.size, self.rank)
        return Output(shape, dt.INT64, shape_from="data")

    @operator(name, rule, dtypes=dtypes, checks="main")
    def plan(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
        checks.require_dtype(dtypes_on(chip, dtypes), self)
        checks.require_dtype((dt.INT64,), out)
        checks.require_max_rank(self, out)
        message = f"self is {self.shape}; no length may pass {2**31 - 1}"
        checks.require(max(self.shape, default=0) < 2**31, message)
        if self.is_empty or out.is_empty:
            return NOTHING
        return Launch(kernel, (self,), (out,), resizes_outputs=True, needs_workspace=True)


_declare_nonzero("aclnnNonzero", _DTYPES, row_per_axis=False)
_declare_nonzero("aclnnNonzeroV2", dt.ALL_ORDERED, row_per_axis=True)
