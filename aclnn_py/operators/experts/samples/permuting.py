"""Permuting tokens, and back."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.experts.samples.dispatch import CHOICES, rows_of
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NAN,
    NULL,
    TILING,
    accepted,
    changed,
    nulls,
    positions,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import (
    UNSPECIFIED,
    Arguments,
    Exact,
    Expected,
    cancelling,
)
from aclnn_py.operators.kit.sampling.loops import gradient

_LISTED = tensor_of([4, 0, 5, 2, 1, 3], "int32")


def _permuted(call: Arguments) -> Expected:
    rows, k = rows_of(call.indices, range(4)), call.indices.size // len(call.tokens)
    return {
        "permuteTokensOut": Exact(
            call.tokens[[number // k for number in rows]][: len(call.permuteTokensOut)]
        ),
        "sortedIndicesOut": Exact(np.array([rows[number] for number in sorted(rows)])),
    }


def _padded(chip: Chip, base: Case) -> Case:
    return changed(base, INVALID if chip.is_950 else TILING, "padded", paddedMode=True)


@samples("aclnnMoeTokenPermute", _permuted)
def permute(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", k: int = 2) -> Case:
        choices = CHOICES if k == 2 else positions((4, k), 4)
        outputs = {
            "permuteTokensOut": tensor((4 * k, 3), dtype),
            "sortedIndicesOut": tensor(4 * k, "int32"),
        }
        return valid(
            tokens=tensor((4, 3), dtype),
            indices=choices,
            numOutTokens=0,
            paddedMode=False,
            **outputs,
        )

    base = make()
    yield from sweep(make, (*dt.FLOATS, dt.INT8))
    yield accepted(make(k=1), "one choice each", indices=positions((4,), 4))
    yield accepted(base, "five rows", numOutTokens=5, permuteTokensOut=tensor((5, 3)))
    yield changed(make(k=513), TILING * (not chip.is_950), "k is 513")
    yield from nulls(base, "tokens", "indices", "permuteTokensOut", "sortedIndicesOut")
    yield _padded(chip, base)
    yield retyped(base, INVALID, "float indices", indices="float32")
    yield reshaped(base, TILING, "other tokens", tokens=(5, 3))
    yield reshaped(base, TILING, "too many choices", tokens=(2**30, 3), indices=(2**30, 2))


def _gathered(rows: Array, listed: Array, weights: Array) -> Array:
    """Rows that were cut off count as zeros."""
    out = np.zeros((len(weights), rows.shape[1]))
    for number, row in enumerate(listed):
        if row < len(rows) and weights.flat[number]:
            out[number // weights.shape[1]] += weights.flat[number] * rows[row]
    return out


def _weights(call: Arguments) -> Array:
    return (
        np.ones((call.sortedIndices.size, 1))
        if call.probsOptional is None
        else np.asarray(call.probsOptional)
    )


def _permute_gradient(call: Arguments) -> Expected:
    ones = np.ones((len(call.out), call.numTopk))
    return {"out": cancelling(_gathered(call.permutedOutputGrad, call.sortedIndices, ones))}


@samples("aclnnMoeTokenPermuteGrad", _permute_gradient)
def permute_grad(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        grad, out = tensor((6, 5), dtype), tensor((3, 5), dtype)
        return valid(
            permutedOutputGrad=grad, sortedIndices=_LISTED, numTopk=2, paddedMode=False, out=out
        )

    yield from sweep(make, dt.FLOATS)
    yield reshaped(make(), 0, "four rows were kept", permutedOutputGrad=(4, 5))
    yield from nulls(make(), "permutedOutputGrad", "sortedIndices", "out")
    yield _padded(chip, make())
    yield changed(make(), TILING, "k does not divide the rows", numTopk=4)


_UNPADDED = {"sortedIndices": _LISTED, "paddedMode": False, "restoreShapeOptional": None}


@samples(
    "aclnnMoeTokenUnpermute",
    lambda a: {"out": cancelling(_gathered(a.permutedTokens, a.sortedIndices, _weights(a)))},
)
def unpermute(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        rows, weights, out = (tensor(shape, dtype) for shape in ((6, 5), (3, 2), (3, 5)))
        return valid(permutedTokens=rows, probsOptional=weights, **_UNPADDED, out=out)

    base = make()
    yield from sweep(make, dt.FLOATS)
    yield retyped(make("bfloat16"), 0, "wide weights", probsOptional="float32")
    yield accepted(base, "no weights", probsOptional=None, out=tensor((6, 5)))
    yield reshaped(base, 0, "four rows were kept", permutedTokens=(4, 5))
    if not chip.is_950:
        junk = tensor_of([[NAN] * 5] + [[1] * 5] * 5)
        yield accepted(
            base,
            "a row of no weight",
            permutedTokens=junk,
            probsOptional=tensor_of([[1, 0], [2, 3], [4, 5]]),
        )
    yield from nulls(base, "permutedTokens", "sortedIndices", "out")
    yield _padded(chip, base)
    yield retyped(base, INVALID, "int64 rows", sortedIndices="int64")
    yield reshaped(base, TILING, "flat weights", probsOptional=(6,))
    yield reshaped(base, TILING, "out's shape", out=(6, 5))


def _unpermute_gradients(call: Arguments) -> Expected:
    rows = (
        np.zeros(call.permutedTokensGradOut.shape)
        if call.permutedTokens is None
        else call.permutedTokens
    )
    listed, weights, upstream = call.sortedIndices, _weights(call), call.unpermutedTokensGrad
    by_weights = gradient(lambda each: _gathered(rows, listed, each), weights, upstream)
    return {
        "permutedTokensGradOut": cancelling(
            gradient(lambda each: _gathered(each, listed, weights), rows, upstream)
        ),
        "probsGradOut": UNSPECIFIED if call.probsOptional is None else cancelling(by_weights),
    }


@samples("aclnnMoeTokenUnpermuteGrad", _unpermute_gradients)
def unpermute_grad(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        rows, weights, grad = (tensor(shape, dtype) for shape in ((6, 5), (3, 2), (3, 5)))
        outputs = {"permutedTokensGradOut": rows, "probsGradOut": weights}
        return valid(
            permutedTokens=rows,
            unpermutedTokensGrad=grad,
            probsOptional=weights,
            **_UNPADDED,
            **outputs,
        )

    base = make()
    bare = accepted(
        base,
        "no weights",
        probsOptional=None,
        probsGradOut=None,
        unpermutedTokensGrad=tensor((6, 5)),
    )
    yield from sweep(make, dt.FLOATS)
    yield bare
    yield changed(bare, NULL * chip.is_950, "neither weights nor rows", permutedTokens=None)
    yield reshaped(
        base, 0, "four rows were kept", permutedTokens=(4, 5), permutedTokensGradOut=(4, 5)
    )
    yield from nulls(base, "permutedTokens", "unpermutedTokensGrad", "probsGradOut")
    yield reshaped(base, TILING, "other tokens", unpermutedTokensGrad=(4, 5))
    yield reshaped(base, TILING, "empty", unpermutedTokensGrad=(3, 0))
