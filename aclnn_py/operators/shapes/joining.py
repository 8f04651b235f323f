"""Joining tensors into one, and cutting one into several."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along, not_null, require_result, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

_CAT_DTYPES = PerChip((*dt.ORDERED, dt.COMPLEX64), (*dt.ALL_ORDERED, dt.COMPLEX64, *dt.ALL_FLOAT8S))
_SPLIT_DTYPES = PerChip(dt.STANDARD, dt.ALL_STANDARD)
_ALONG_FIRST = {"dim": 0}


def _joining(
    join: Callable[[list[Array], int], Array],
    tensors: Sequence[TensorArg],
    axis: int,
    result: Output,
    out: TensorArg,
    status: int = checks.INVALID,
) -> Launch:
    shape, dtype = result.shape, result.dtype
    checks.require_castable(dtype, out)
    if 0 in shape:
        return NOTHING
    require_result(shape, out, status=status)
    if dtype is not out.dtype and {dtype, out.dtype} & {dt.HIFLOAT8, dt.FLOAT8_E8M0}:
        raise not_emulated(f"a cast from {dtype} to {out.dtype}")

    def kernel(arrays: list[Array]) -> Array:
        return join([cast(array, dtype) for array in arrays], axis).reshape(out.shape)

    return Launch(kernel, (tensors,), (out,))


def _cat_rule(chip: Chip, members: Sequence[TensorArg], dim: int) -> Output:
    """As in PyTorch, a member of shape (0,) goes with any other."""
    checks.require(members, "tensors is an empty list; it needs a tensor")
    tensors = [tensor for tensor in members if tensor.shape != (0,)]
    if not tensors:
        return like(members[0])
    first = tensors[0]
    checks.require(first.rank, f"{first.name} has no dimensions, so it cannot be joined")
    axis = checks.axis_of(first, dim)
    across = with_length(first.shape, axis, 0)
    for tensor in tensors:
        if tensor.rank != first.rank or with_length(tensor.shape, axis, 0) != across:
            raise Refusal(
                f"{first.name} is {first.shape} and {tensor.name} is {tensor.shape}; "
                f"they may differ only along dim {dim}"
            )
    shape = with_length(first.shape, axis, sum(tensor.shape[axis] for tensor in tensors))
    return Output(shape, promote(*(tensor.dtype for tensor in tensors)))


@operator(
    "aclnnCat",
    _cat_rule,
    dtypes=_CAT_DTYPES,
    checks="all",
    note="the 950's 4-bit floats",
    defaults=_ALONG_FIRST,
)
def cat(chip: Chip, tensors: Sequence[TensorArg], dim: int, out: TensorArg) -> Launch:
    tensors = [tensor for tensor in tensors if tensor.shape != (0,)]
    if not tensors:
        return NOTHING
    first = tensors[0]
    if chip.is_950 and first.dtype in dt.FLOAT4S:
        raise not_emulated(f"joining {first.dtype} tensors")
    checks.require_dtype(dtypes_on(chip, _CAT_DTYPES), *tensors, out)
    checks.require_plain_format(first)
    checks.require_same_format(*tensors, out)
    checks.require_max_rank(first)
    result = _cat_rule(chip, tensors, dim)
    checks.require(result.dtype is not dt.COMPLEX128, "tensors promote to complex128; cast them")
    # A lone tensor is copied, with no look at the output's shape.
    lone = sum(not tensor.is_empty for tensor in tensors) == 1
    status = checks.LATE if lone else checks.INVALID
    return _joining(np.concatenate, tensors, dim, result, out, status)


def _members(members: Sequence[TensorArg | None] | None) -> list[TensorArg]:
    return [not_null(each, f"tensors[{i}]") for i, each in enumerate(not_null(members, "tensors"))]


def _stack_rule(chip: Chip, members: Sequence[TensorArg | None] | None, dim: int) -> Output:
    tensors = _members(members)
    checks.require(tensors, "tensors is an empty list; it needs a tensor")
    checks.require_same_shape(*tensors)
    each, rank = tensors[0].shape, tensors[0].rank + 1
    checks.require(-rank <= dim < rank, f"dim is {dim}; it must be in {-rank}..{rank - 1}")
    shape = (*each[: dim % rank], len(tensors), *each[dim % rank :])
    return Output(shape, promote(*(tensor.dtype for tensor in tensors)))


@operator("aclnnStack", _stack_rule, dtypes=dt.ALL_STANDARD, checks="all", defaults=_ALONG_FIRST)
def stack(
    chip: Chip, members: Sequence[TensorArg | None] | None, dim: int, out: TensorArg | None
) -> Launch:
    tensors, out = _members(members), not_null(out, "out")
    checks.require_dtype(dt.ALL_STANDARD, *tensors, out)
    checks.require_max_rank(*tensors)
    return _joining(np.stack, tensors, dim, _stack_rule(chip, tensors, dim), out)


def _in_chunks(x: Array, chunks: int) -> Array:
    """A row for each chunk of the first axis, with zeros where the last ones run short."""
    padding = [(0, -len(x) % chunks)] + [(0, 0)] * (x.ndim - 1)
    return np.pad(widen(x), padding).reshape(chunks, -1)


def _chunks_rule(chip: Chip, tensors: Sequence[TensorArg], dim: int, chunks: int) -> Output:
    checks.require(chunks > 0, f"numChunks is {chunks}; it must be positive", checks.LATE)
    rows = [(length_along(each, 0), math.prod(each.shape[1:])) for each in tensors]
    width = sum(-(-count // chunks) * size for count, size in rows)
    return Output((chunks, width), tensors[0].dtype if tensors else dt.FLOAT32)


@operator("aclnnChunkCat", _chunks_rule, dtypes=dt.FLOATS, checks="main")
def chunk_cat(
    chip: Chip, tensors: Sequence[TensorArg], dim: int, chunks: int, out: TensorArg
) -> Launch:
    checks.require(dim == 0, f"dim is {dim}; it must be 0")
    if not tensors:
        return NOTHING
    checks.require_dtype(dt.FLOATS, *tensors, out)
    checks.require_same_dtype(*tensors, out if tensors[0].dtype is dt.FLOAT32 else None)
    checks.require_plain_format(*tensors, out)
    checks.require_rank(range(1, checks.MAX_RANK + 1), *tensors)
    tensors = [tensor for tensor in tensors if not tensor.is_empty]
    if not tensors:
        return NOTHING
    require_result(_chunks_rule(chip, tensors, dim, chunks).shape, out)

    def kernel(arrays: list[Array]) -> Array:
        return np.concatenate([_in_chunks(x, chunks) for x in arrays], 1).reshape(out.shape)

    return Launch(kernel, (tensors,), (out,))


def _split_rule(chip: Chip, self: TensorArg, sizes: Shape, dim: int) -> list[Output]:
    axis = checks.axis_of(self, dim)
    return [Output(with_length(self.shape, axis, size), self.dtype) for size in sizes]


@operator(
    "aclnnSplitWithSize", _split_rule, dtypes=_SPLIT_DTYPES, checks="main", defaults=_ALONG_FIRST
)
def split_with_size(
    chip: Chip, self: TensorArg, sizes: Shape, dim: int, parts: Sequence[TensorArg]
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _SPLIT_DTYPES), self, *parts)
    checks.require_rank(range(1, checks.MAX_RANK + 1), self)
    checks.require_max_rank(*parts)
    results, axis = _split_rule(chip, self, sizes, dim), dim % self.rank
    length = self.shape[axis]
    checks.require(sum(sizes) == length, f"splitSize is {list(sizes)}; it must sum to {length}")
    checks.require(len(sizes) == len(parts), f"out has {len(parts)} tensors for {len(sizes)} sizes")
    if self.is_empty:
        return NOTHING
    for result, part in zip(results, parts, strict=True):
        require_result(result.shape, part)
    cuts = list(itertools.accumulate(sizes))[:-1]
    return Launch(lambda x: np.split(x, cuts, axis), (self,), (parts,))
