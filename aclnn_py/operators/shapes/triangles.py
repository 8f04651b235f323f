"""The triangles and the diagonal of matrices."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import scalar_as
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import like, like_first
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator

_DTYPES = PerChip(dt.ALL_ORDERED, (*dt.ALL_ORDERED, dt.COMPLEX32, dt.COMPLEX64))


def _triangle(x: Array, diagonal: int, upper: bool) -> Array:
    rows, columns = x.shape[-2:]
    diagonal = min(max(diagonal, -rows), columns)
    kept = np.tri(rows, columns, diagonal - upper, dtype=np.bool_) != upper
    return np.where(kept, x, np.zeros((), x.dtype))


def _declare_triangle(name: str, in_place_name: str, *, upper: bool) -> None:
    @operator(name, like_first, dtypes=_DTYPES, checks="all", defaults={"diagonal": 0})
    def plan(chip: Chip, self: TensorArg, diagonal: int, out: TensorArg) -> Launch:
        checks.require_dtype(dtypes_on(chip, _DTYPES), self)
        checks.require_output(like(self), out)
        checks.require_same_format(self, out)
        checks.require_max_rank(self)
        if upper:
            checks.require_plain_format(self)
        if not (upper and self.storage_is_empty and self.is_empty):
            checks.require_rank(range(2, checks.MAX_RANK + 1), self)
        if self.is_empty:
            return NOTHING
        return Launch(lambda x: _triangle(x, diagonal, upper), (self,), (out,))

    @operator(in_place_name, inout=1, dtypes=_DTYPES, checks="all", defaults={"diagonal": 0})
    def in_place(chip: Chip, self: TensorArg, diagonal: int) -> Launch:
        return plan(chip, self, diagonal, self)


_declare_triangle("aclnnTril", "aclnnInplaceTril", upper=False)
_declare_triangle("aclnnTriu", "aclnnInplaceTriu", upper=True)


def _overflows(value: float, dtype: DType) -> bool:
    if dtype.is_integer:
        limits = np.iinfo(dtype.numpy)
        # As in PyTorch, a negative number may wrap round into an unsigned type.
        return not (limits.min or -limits.max) <= value <= limits.max
    if dtype in dt.FLOATS_BUT_BF16:
        return math.isfinite(value) and abs(value) > float(np.finfo(dtype.numpy).max)
    return False


@operator(
    "aclnnInplaceFillDiagonal", inout=1, dtypes=dt.ORDERED, checks="main", defaults={"wrap": False}
)
def fill_diagonal(chip: Chip, self: TensorArg, value: ScalarArg, wrap: bool) -> Launch:
    checks.require_dtype(dt.ORDERED, self)
    checks.require_rank(range(2, checks.MAX_RANK + 1), self)
    is_cube = self.rank == 2 or len(set(self.shape)) == 1
    checks.require(is_cube, f"selfRef is {self.shape}; above rank 2 all lengths must be equal")
    fits = not value.dtype.is_complex and not _overflows(value.real, self.dtype)
    checks.require(fits, f"fillValue is {value}, which {self.dtype} cannot hold")

    def kernel(x: Array) -> None:
        np.fill_diagonal(x, scalar_as(value, self.dtype), wrap)

    return NOTHING if self.is_empty else Launch(kernel, (), (self,), fills_outputs=True)
