"""Repeating a whole tensor, or each of its elements."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.runs import fold_runs
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import copying, filling, length_along, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator

_REPEAT_DTYPES = PerChip(dt.ALL_STANDARD, (*dt.ALL_STANDARD, *dt.FLOAT8S))
_DTYPES = PerChip((*dt.BASIC, dt.BOOL), (*dt.BASIC, dt.BOOL, *dt.WIDE_UNSIGNED))


def _repeat_rule(chip: Chip, self: TensorArg, repeats: Shape) -> Output:
    checks.require(
        self.rank <= len(repeats) and all(count >= 0 for count in repeats),
        f"repeats is {list(repeats)}; it needs {self.rank} counts or more, none of them negative",
    )
    lengths = (1,) * (len(repeats) - self.rank) + self.shape
    return Output(tuple(n * count for n, count in zip(lengths, repeats, strict=True)), self.dtype)


@operator("aclnnRepeat", _repeat_rule, dtypes=_REPEAT_DTYPES, checks="all")
def repeat(chip: Chip, self: TensorArg, repeats: Shape, out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _REPEAT_DTYPES), self)
    checks.require_same_dtype(self, out)
    shape = _repeat_rule(chip, self, repeats).shape
    message = f"repeats is {list(repeats)}; it may have 8 counts at most"
    checks.require(len(repeats) <= checks.MAX_RANK, message)
    if self.is_empty or out.is_empty or 0 in repeats:
        return NOTHING
    if not repeats:
        return copying(self, out)
    checks.require_shape(shape, out)
    return Launch(lambda x: np.tile(x, repeats), (self,), (out,))


def _flat_rule(chip: Chip, self: TensorArg, repeats: object, total: int) -> Output:
    return Output((total,), self.dtype)


def _dim_rule(chip: Chip, self: TensorArg, repeats: object, dim: int, total: int) -> Output:
    return Output(with_length(self.shape, checks.axis_of(self, dim), total), self.dtype)


def _total(self: TensorArg, repeats: int, dim: int | None = None) -> int:
    return repeats * (self.size if dim is None else length_along(self, checks.axis_of(self, dim)))


def _counts(repeats: Array, length: int, total: int) -> Array:
    counts = np.broadcast_to(repeats.reshape(-1), (length,))
    if counts.min(initial=0) < 0:
        raise device_fault(f"repeats holds {counts.min()}; a count cannot be negative")
    if counts.sum() != total:
        raise device_fault(f"the repeats add up to {counts.sum()}, where {total} are needed")
    return counts


def _interleave(x: Array, repeats: Array, axis: int | None, total: int) -> Array:
    return np.repeat(x, _counts(repeats, x.size if axis is None else x.shape[axis], total), axis)


def _interleaving(
    chip: Chip,
    self: TensorArg,
    repeats: TensorArg | int,
    dim: int | None,
    total: int,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _DTYPES), self)
    checks.require_same_dtype(self, out)
    checks.require_max_rank(self)
    shape = _flat_rule(chip, self, repeats, total).shape
    axis, length = None, self.size
    if dim is not None:
        checks.require(self.rank, "self has no dimensions, so it cannot have a dim")
        shape = _dim_rule(chip, self, repeats, dim, total).shape
        axis, length = dim % self.rank, self.shape[dim]
    if isinstance(repeats, TensorArg):
        checks.require_dtype(dt.INDEXES, repeats)
        checks.require_max_rank(repeats, limit=1)
        message = f"repeats has {repeats.size} counts; it needs 1 or {length}"
        checks.require(repeats.size in (1, length), message)
    else:
        checks.require(repeats >= 0, f"repeats is {repeats}; it cannot be negative")
    if self.is_empty or (out.is_empty if dim is None else not total):
        return NOTHING
    checks.require_shape(shape, out)
    if isinstance(repeats, TensorArg):
        return Launch(lambda x, n: _interleave(x, n, axis, total), (self, repeats), (out,))
    return Launch(lambda x: _interleave(x, np.array(repeats), axis, total), (self,), (out,))


def _declare_interleave(flat_name: str, dim_name: str, **defaults: object) -> None:
    @operator(flat_name, _flat_rule, dtypes=_DTYPES, checks="main", defaults=defaults)
    def flat(
        chip: Chip, self: TensorArg, repeats: TensorArg | int, total: int, out: TensorArg
    ) -> Launch:
        return _interleaving(chip, self, repeats, None, total, out)

    @operator(dim_name, _dim_rule, dtypes=_DTYPES, checks="main", defaults=defaults)
    def along_dim(
        chip: Chip, self: TensorArg, repeats: TensorArg | int, dim: int, total: int, out: TensorArg
    ) -> Launch:
        return _interleaving(chip, self, repeats, dim, total, out)


_declare_interleave("aclnnRepeatInterleave", "aclnnRepeatInterleaveWithDim")
_declare_interleave(
    "aclnnRepeatInterleaveInt", "aclnnRepeatInterleaveIntWithDim", outputSize=_total
)


def _positions_rule(chip: Chip, repeats: TensorArg, total: int) -> Output:
    return Output((total,), repeats.dtype)


@operator("aclnnRepeatInterleaveTensor", _positions_rule, dtypes=dt.INDEXES, checks="all")
def repeat_positions(chip: Chip, repeats: TensorArg, total: int, out: TensorArg) -> Launch:
    checks.require_dtype(dt.INDEXES, repeats)
    checks.require_same_dtype(repeats, out)
    if repeats.is_empty:
        return NOTHING
    checks.require_rank((1,), repeats)
    if out.is_empty:
        return NOTHING
    checks.require_shape(_positions_rule(chip, repeats, total).shape, out)
    return Launch(lambda n: _interleave(np.arange(n.size), n, 0, total), (repeats,), (out,))


def _grad_rule(chip: Chip, grad: TensorArg, repeats: TensorArg, dim: int) -> Output:
    """One count for all slices does not say how many there were."""
    shape = with_length(grad.shape, checks.axis_of(grad, dim, "axis"), repeats.size)
    return Output(shape, grad.dtype, shape_from="inputs" if repeats.size > 1 else "caller")


@operator("aclnnRepeatInterleaveGrad", _grad_rule, dtypes=dt.FLOATS, checks="main")
def repeat_interleave_grad(
    chip: Chip, grad: TensorArg, repeats: TensorArg, dim: int, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad)
    checks.require_dtype(dt.INDEXES, repeats)
    checks.require_same_dtype(grad, out)
    checks.require(not repeats.is_empty, "repeats is empty", checks.TILING)
    checks.require_max_rank(repeats, limit=1)
    axis = dim % len(_grad_rule(chip, grad, repeats, dim).shape)
    if grad.is_empty:
        return filling(0, out)

    def kernel(gradient: Array, counts: Array) -> Array:
        slices = np.atleast_1d(widen(gradient)).swapaxes(axis, 0)
        length = counts.size if counts.size > 1 else len(slices) // max(counts.item(), 1)
        sums = np.zeros((length, *slices.shape[1:]), np.float32)
        if sums.size != out.size:
            raise device_fault(f"these repeats leave {sums.size} elements, but out has {out.size}")
        fold_runs(np.add, sums, _counts(counts, length, len(slices)), slices.__getitem__)
        return sums.swapaxes(axis, 0).reshape(out.shape)

    return Launch(kernel, (grad, repeats), (out,), needs_workspace=True)
