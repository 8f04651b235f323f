"""Counting each expert's rows, and sorting rows again."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    by_position,
    changed,
    faulty,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import UNSPECIFIED, Arguments, Exact, Expected


def _ends(call: Arguments) -> Expected:
    return {
        "out": Exact(
            np.array([sum(call.sortedExperts <= expert) for expert in range(call.numExperts)])
        )
    }


@samples("aclnnMoeComputeExpertTokens", _ends)
def compute_expert_tokens(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "int32") -> Case:
        return valid(
            sortedExperts=tensor_of([1, 1, 1, 3, 4, 4], dtype), numExperts=6, out=tensor(6, dtype)
        )

    yield from sweep(make, [dt.INT32])
    yield from nulls(make(), "sortedExperts", "out")
    yield reshaped(make(), TILING, "a matrix", sortedExperts=(3, 2))
    yield reshaped(make(), TILING, "too long", sortedExperts=(2**24 + 1,))
    yield changed(make(), TILING, "too many experts", numExperts=2049)


def _rerouted(call: Arguments) -> Expected:
    counts, scales = call.expertTokenNumPerRank, call.perTokenScalesOptional
    owners = [place[::-1] for place in np.ndindex(*counts.shape) for _ in range(counts[place])]
    order = sorted(range(len(owners)), key=owners.__getitem__)
    return {
        "permuteTokensOut": Exact(call.tokens[order]),
        "permutePerTokenScalesOut": UNSPECIFIED if scales is None else Exact(scales[order]),
        "permuteTokenIdxOut": Exact(np.argsort(order) if call.idxType else np.array(order)),
        "expertTokenNumOut": Exact(counts.sum(0)),
    }


@samples("aclnnMoeReRouting", _rerouted)
def re_routing(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float16") -> Case:
        tokens, counts, scales = (
            tensor((7, 2), dtype),
            tensor_of([[1, 0, 2], [2, 1, 1]], "int64"),
            tensor(7),
        )
        outputs = tokens, scales, tensor(7, "int32"), tensor(3, "int64")
        return by_position("aclnnMoeReRouting", "", tokens, counts, scales, 1, 0, *outputs)

    base = make()
    yield from sweep(make, (*dt.HALVES, dt.INT8))
    yield accepted(base, "no scales", perTokenScalesOptional=None)
    yield changed(base, TILING * (not chip.is_950), "each token's row", idxType=1)
    yield from nulls(base, "tokens", "expertTokenNumPerRank", "permuteTokensOut")
    yield (unemulated if chip.is_950 else refused)(make("float8_e5m2"), "8-bit floats")
    yield retyped(base, INVALID, "float counts", expertTokenNumPerRank="float32")
    yield retyped(base, INVALID, "16-bit scales", perTokenScalesOptional="float16")
    yield reshaped(base, TILING, "one card", expertTokenNumPerRank=(3,))
    yield reshaped(base, TILING, "no hidden size", tokens=(7, 0))
    yield changed(base, TILING, "cumulative counts", expertTokenNumType=0)
    yield faulty(base, "a negative count", expertTokenNumPerRank=tensor_of([[8, 0, -1]], "int64"))
