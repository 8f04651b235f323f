"""Vector norms, and scaling slices down to a largest norm."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import axes_of, filling, require_dtype_argument
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output, like_first
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import chip_may_differ, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.folding import combined, folding, over_all, reduced, total

# The 910B checks no list, and casts whatever it gets to float32.
_DTYPES = PerChip(dt.ORDERED, dt.FLOATS)


def p_norm(x: Array, axes: Shape, p: float) -> Any:
    """The norms over `axes`, which stay as axes of length one."""
    x = cast(np.abs(x) if x.dtype.kind == "c" else x, dt.FLOAT32)
    if p == 2:
        return np.sqrt(total(np.square(x), axes))
    sizes = np.abs(x)
    if math.isinf(p):
        return combined(np.maximum if p > 0 else np.minimum, sizes, axes)
    if p in (0, 1):
        return total(sizes if p else (sizes != 0).astype(np.float32), axes)
    return np.power(total(np.power(sizes, np.float32(p)), axes), np.float32(1 / p))


def limit_norms(x: Array, axis: int, p: float, limit: float) -> Any:
    """Each slice along `axis`, scaled down if its norm exceeds the limit."""
    norms = p_norm(x, tuple(other for other in range(x.ndim) if other != axis), p)
    scaled = np.float32(limit) / (norms + np.float32(1e-7))
    return widen(x) * np.where(norms > limit, scaled, np.float32(1))


def _norm_dtype(self: TensorArg, *others: Any) -> DType:
    return self.dtype if self.dtype.is_floating else dt.FLOAT32


def _rule(
    chip: Chip,
    self: TensorArg,
    order: ScalarArg,
    dims: Shape,
    keep: bool,
    dtype: DType | None = None,
) -> Output:
    return reduced(self, dims, keep, dtype or _norm_dtype(self))


@operator(
    "aclnnNorm",
    _rule,
    dtypes=_DTYPES,
    checks="all",
    defaults=over_all("dim", "keepdim", pScalar=2.0),
)
def norm(
    chip: Chip, self: TensorArg, order: ScalarArg, dims: Shape, keep: bool, out: TensorArg
) -> Launch:
    if chip.is_950:
        checks.require_dtype(dt.FLOATS, self, out)
    promote(self.dtype, out.dtype)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, out)
    checks.require_shape(_rule(chip, self, order, dims, keep).shape, out)
    if self.is_empty:
        return filling(0, out)
    if self.dtype not in dt.ALL_STANDARD:
        raise not_emulated(f"the norm of a {self.dtype} tensor")
    if self.dtype.is_complex:
        chip_may_differ("aclnnNorm: the 910B casts self to float32, and so loses imaginary parts")
    p = float(order.real)
    if not chip.is_950 and abs(p) in (2**31 - 1, 2**31):  # how the 910B's kernel spells infinity
        p = math.copysign(math.inf, p)
    return folding(lambda x, axes: p_norm(x, axes, p), self, axes, keep, out)


@operator(
    "aclnnLinalgVectorNorm",
    _rule,
    dtypes=_DTYPES,
    checks="all",
    defaults=over_all("dims", "keepDims", ord=2.0, dtype=_norm_dtype),
)
def linalg_vector_norm(
    chip: Chip,
    self: TensorArg,
    order: ScalarArg,
    dims: Shape,
    keep: bool,
    dtype: DType,
    out: TensorArg,
) -> Launch:
    require_dtype_argument(dtype, out)
    for tensor in (self, out):
        checks.require(not tensor.dtype.is_complex, f"{tensor.name} must not be complex")
    if chip.is_950:
        message = f"self is {self.dtype} and dtype is {dtype}; dtype must be the same or float32"
        checks.require(dtype in (self.dtype, dt.FLOAT32), message)
    return norm(chip, self, order, dims, keep, out)


@operator("aclnnRenorm", like_first, dtypes=dt.FLOATS, checks="all")
def renorm(
    chip: Chip, self: TensorArg, p: ScalarArg, dim: int, limit: ScalarArg, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, self)
    checks.require_same_dtype(self, out)
    checks.require_same_format(self, out)
    checks.require_rank(range(2, checks.MAX_RANK + 1), self)
    checks.require_same_shape(self, out)
    axis = checks.axis_of(self, dim)
    for scalar in (p, limit):
        checks.require(not scalar.real < 0, f"{scalar.name} is {scalar}; it cannot be negative")
    if self.is_empty:
        return NOTHING
    return Launch(lambda x: limit_norms(x, axis, p.real, limit.real), (self,), (out,))


@operator("aclnnInplaceRenorm", inout=1, dtypes=dt.FLOATS, checks="all")
def inplace_renorm(chip: Chip, self: TensorArg, p: ScalarArg, dim: int, limit: ScalarArg) -> Launch:
    return renorm(chip, self, p, dim, limit, self)
