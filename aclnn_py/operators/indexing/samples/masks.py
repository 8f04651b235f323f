"""Selecting and writing by a mask."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NAN,
    RANK_9,
    accepted,
    faulty,
    nulls,
    refused,
    reshaped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected

_MASK = tensor_of([[1, 0, 1], [0, 0, 1]], "bool")


def _masked(call: Arguments) -> Expected:
    pairs = np.broadcast(call.self, call.mask)
    return {"out": Exact(np.array([value for value, chosen in pairs if chosen]))}


@samples("aclnnMaskedSelect", _masked)
def masked_select(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(self=tensor((2, 3), dtype), mask=_MASK, out=tensor((6,), dtype))

    yield from sweep(make, dt.ALL_ORDERED if chip.is_950 else dt.ORDERED)
    yield accepted(make(), "broadcast", self=tensor((3,)), mask=tensor_of([[2], [0]], "uint8"))
    yield accepted(make(), "none chosen", mask=tensor_of(0, "bool"))
    yield accepted(make(), "empty", self=tensor((0, 2, 3)), out=tensor((0,)))
    yield from nulls(make(), "self", "mask", "out")
    yield refused(make(), "out has no room for all", out=tensor((3,)))
    yield refused(make(), "an int32 mask", mask=tensor((2, 3), "int32"))
    yield refused(make(), "no broadcast", mask=tensor((2,), "bool"))
    yield reshaped(make(), INVALID, "rank 9", self=RANK_9)


def _declare_nonzero(op: str, *, transposed: bool) -> None:
    def reference(call: Arguments) -> Expected:
        places = [place for place in np.ndindex(*call.self.shape) if call.self[place] != 0]
        rows = np.reshape(places, (len(places), call.self.ndim))
        return {"out": Exact(rows.T if transposed else rows)}

    def make(dtype: DTypeLike = "float32") -> Case:
        out = tensor((2, 6) if transposed else (6, 2), "int64")
        return valid(self=tensor_of([[1, 0, 1], [0, 0, 1]], dtype), out=out)

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        yield from sweep(make, dt.ALL_ORDERED if chip.is_950 or transposed else dt.ORDERED)
        yield accepted(make(), "NaN is not zero", self=tensor_of([[-0.0, NAN, 0]] * 2))
        yield accepted(make(), "all zero", self=tensor_of([[0, 0, 0]] * 2))
        yield from nulls(make(), "self", "out")
        yield refused(make(), "int32 coordinates", out=tensor((6, 2), "int32"))
        yield refused(make(), "rank 9", self=tensor(RANK_9))
        yield reshaped(make(), INVALID, "a length past int32", self=(2**31,))


_declare_nonzero("aclnnNonzero", transposed=False)
_declare_nonzero("aclnnNonzeroV2", transposed=True)


def _masked_scatter(call: Arguments) -> Expected:
    x, supply = call.selfRef.copy(), iter(call.source.ravel())
    for place in np.ndindex(*x.shape):
        if np.broadcast_to(call.mask, x.shape)[place]:
            x[place] = next(supply)
    return {"selfRef": Exact(x)}


@samples("aclnnInplaceMaskedScatter", _masked_scatter)
def masked_scatter(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x, source = tensor((2, 3), dtype), tensor((3, 2), dtype)
        return valid(selfRef=x, mask=tensor((2, 3), "bool"), source=source)

    yield from sweep(make, dt.ORDERED)
    yield accepted(make(), "broadcast", mask=tensor_of([2, 0, 1], "uint8"))
    yield accepted(make(), "none chosen", mask=tensor_of(0, "bool"), source=tensor((0,)))
    yield from nulls(make(), "selfRef", "mask", "source")
    yield refused(make(), "the mask is the larger", selfRef=tensor((1, 3)))
    yield refused(make(), "a float mask", mask=tensor((2, 3)))
    yield refused(make(), "source's dtype", source=tensor((6,), "float16"))
    yield reshaped(make(), INVALID, "rank 9", source=RANK_9)
    yield reshaped(make(), INVALID, "no broadcast", mask=(2,))
    yield faulty(make(), "too few values", mask=_MASK, source=tensor((2,)))
