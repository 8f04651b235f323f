"""Counting each expert's rows, and sorting by expert the rows that came from several cards."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.experts.routing import Layout, check_outputs, require_option, route
from aclnn_py.operators.indexing.gathering import slices_at
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import chip_may_differ, not_emulated
from aclnn_py.operators.kit.registry import operator

_DTYPES = (*dt.HALVES, dt.INT8)


def _ends_rule(chip: Chip, experts: TensorArg, count: int) -> Output:
    return Output((count,), dt.INT32)


@operator("aclnnMoeComputeExpertTokens", _ends_rule, dtypes=(dt.INT32,), checks="main")
def compute_expert_tokens(chip: Chip, experts: TensorArg, count: int, out: TensorArg) -> Launch:
    checks.require_dtype((dt.INT32,), experts)
    checks.require_rank((1,), experts, status=TILING)
    require_option("the length of sortedExperts", experts.size, range(2**24 + 1))
    require_option("numExperts", count, range(1, 2049))
    check_outputs([_ends_rule(chip, experts, count)], out)

    def kernel(ids: Array) -> Array:
        if np.any(ids[1:] < ids[:-1]):
            chip_may_differ("aclnnMoeComputeExpertTokens: sortedExperts is not sorted")
            ids = np.sort(ids)
        return np.searchsorted(ids, np.arange(count), "right")

    return Launch(kernel, (experts,), (out,), needs_workspace=True)


def _rule(
    chip: Chip, tokens: TensorArg, counts: TensorArg, scales: TensorArg | None, *options: int
) -> tuple[Output, ...]:
    each = tokens.shape[:1]
    return (
        like(tokens),
        like(scales) if scales else Output(each, dt.FLOAT32, is_filled=False),
        Output(each, dt.INT32),
        Output(counts.shape[1:], counts.dtype),
    )


@operator(
    "aclnnMoeReRouting",
    _rule,
    out=4,
    dtypes=_DTYPES,
    checks="main",
    note="the 950's 8-bit and 4-bit floats",
    defaults={"expertTokenNumType": 1, "idxType": 0},
)
def re_routing(
    chip: Chip,
    tokens: TensorArg,
    counts: TensorArg,
    scales: TensorArg | None,
    counting: int,
    scatters: int,
    *outputs: TensorArg | None,
) -> Launch:
    """`counts` is (cards, experts), and the tokens come in that order."""
    if chip.is_950 and tokens.dtype.is_floating and tokens.dtype.bits <= 8:
        raise not_emulated(f"routing {tokens.dtype} again")
    checks.require_dtype(_DTYPES, tokens)
    checks.require_dtype(dt.INDEXES, counts)
    checks.require_dtype((dt.FLOAT32,), scales)
    checks.require(
        tokens.rank == counts.rank == 2
        and not counts.is_empty
        and (not scales or scales.shape[:1] == tokens.shape[:1]),
        f"tokens is {tokens.shape} and {counts.name} is {counts.shape}; they must be (tokens, "
        "hidden size) and (cards, experts), and any scales must have a row for each token",
        TILING,
    )
    require_option("the hidden size", tokens.shape[1], range(1, 2**31 if chip.is_950 else 16385))
    require_option("expertTokenNumType", counting, (1,))
    require_option("idxType", scatters, (0, 1) if chip.is_950 else (0,))
    rows, moved, *others = _rule(chip, tokens, counts, scales)
    writes = check_outputs([rows, moved if scales else None, *others], *outputs)

    def kernel(x: Array, sizes: Array, factors: Array | None) -> tuple[Array | None, ...]:
        ends = np.cumsum(in_range(sizes, 2**31, counts.name))
        if ends[-1] != len(x):
            chip_may_differ(
                f"aclnnMoeReRouting: {counts.name} adds up to {ends[-1]}, but there are {len(x)} "
                "tokens. The chip goes by the counts, also past the end of a tensor"
            )
        experts = np.searchsorted(ends[:-1], np.arange(len(x)), "right") % sizes.shape[1]
        order, places, _ = route(experts, Layout(len(x)))
        return (
            slices_at(x, order, 0),
            None if factors is None else factors[order],
            places if scatters else order,
            sizes.sum(0),
        )

    return Launch(kernel, (tokens, counts, scales), writes, needs_workspace=True)
