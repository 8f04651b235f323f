"""The same elements in another order."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import axes_of
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import like, like_first
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator

_FLIP_DTYPES = PerChip(dt.STANDARD, dt.ALL_STANDARD)
_ROLL_DTYPES = PerChip(
    (*dt.BASIC, dt.BOOL, dt.UINT32), (*dt.BASIC, dt.BOOL, dt.UINT32, dt.COMPLEX64)
)


def _check_alike(chip: Chip, dtypes: DTypes, self: TensorArg, out: TensorArg) -> None:
    checks.require_dtype(dtypes_on(chip, dtypes), self)
    checks.require_output(like(self), out)
    checks.require_max_rank(self)


@operator("aclnnFlip", like_first, dtypes=_FLIP_DTYPES, checks="all")
def flip(chip: Chip, self: TensorArg, dims: Shape, out: TensorArg) -> Launch:
    _check_alike(chip, _FLIP_DTYPES, self, out)
    axes = axes_of(self, dims) if dims else ()
    if self.is_empty:
        return NOTHING
    return Launch(lambda x: np.array(np.flip(x, axes)), (self,), (out,))


@operator("aclnnRoll", like_first, dtypes=_ROLL_DTYPES, checks="all", defaults={"dims": ()})
def roll(chip: Chip, self: TensorArg, shifts: Shape, dims: Shape, out: TensorArg) -> Launch:
    _check_alike(chip, _ROLL_DTYPES, self, out)
    wanted = len(dims) or 1
    checks.require(len(shifts) == wanted, f"shifts is {list(shifts)}; its length must be {wanted}")
    if self.is_empty:
        return NOTHING
    checks.require(self.rank or not dims, "x has no dimensions, so dims must be empty")
    axes = [checks.axis_of(self, dim, "a dim") for dim in dims]

    def kernel(x: Array) -> Array:
        rolled = x if axes else x.reshape(-1)
        for shift, axis in zip(shifts, axes or [0], strict=True):
            rolled = np.roll(rolled, shift % rolled.shape[axis], axis)
        return rolled.reshape(x.shape)

    return Launch(kernel, (self,), (out,))


@operator("aclnnChannelShuffle", like_first, dtypes=dt.STANDARD, checks="all")
def channel_shuffle(chip: Chip, self: TensorArg, groups: int, out: TensorArg) -> Launch:
    _check_alike(chip, dt.STANDARD, self, out)
    checks.require_rank(range(3, 8), self)
    batch, channels = self.shape[:2]
    divides = groups > 0 and channels % groups == 0
    checks.require(divides, f"groups is {groups}; it must divide the {channels} channels")

    def kernel(x: Array) -> Array:
        return x.reshape(batch, groups, channels // groups, -1).swapaxes(1, 2).reshape(x.shape)

    return NOTHING if self.is_empty else Launch(kernel, (self,), (out,))
