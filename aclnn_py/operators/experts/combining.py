"""MoeFinalizeRouting: each token becomes the weighted sum of its experts' rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.experts.routing import check_outputs, require_option
from aclnn_py.operators.indexing.gathering import slices_at
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator


def weighted_sums(
    rows: Array,
    places: Array,
    weights: Array | None,
    skips: Sequence[Array] = (),
    bias: tuple[Array, Array] | None = None,
) -> Array:
    """`places` is (tokens, k), with -1 for a row of zeros. `bias` is a table and row numbers."""
    sums = np.zeros((len(places), rows.shape[1]), np.float32)
    for block in slices(*sums.shape):
        part = sums[block]
        for skip in skips:
            part += widen(skip[block])
        for column, chosen in enumerate(places[block].T):
            terms = widen(slices_at(rows, chosen, 0)) if len(rows) else np.zeros_like(part)
            terms[chosen < 0] = 0
            if bias is not None:
                terms += widen(bias[0][bias[1][block, column]])
            if weights is not None:
                terms *= widen(weights[block, column, None])
            part += terms
    return sums


def _result(expanded: TensorArg, rows: TensorArg, scales: TensorArg | None, k: int = 1) -> Output:
    tokens = length_along(scales, 0) if scales else rows.size // max(k, 1)
    return Output((tokens, *expanded.shape[-1:]), expanded.dtype)


def _finalizing(
    chip: Chip, tensors: Sequence[Any], mode: int, out: TensorArg, k: int = 1
) -> Launch:
    """The odd modes follow a capacity. Modes 0 and 1 list the rows column by column."""
    expanded, rows, skip, second_skip, bias, scales, experts = tensors
    checks.require_dtype(dt.FLOATS, expanded, scales)
    is_mixed = chip.is_950 or (
        scales and (expanded.dtype, scales.dtype) == (dt.BFLOAT16, dt.FLOAT32)
    )
    checks.require_same_dtype(expanded, skip, second_skip, bias, None if is_mixed else scales)
    checks.require_dtype((dt.INT32,), rows, experts)
    require_option("dropPadMode", mode, range(4))
    checks.require_rank((2 + mode % 2,), expanded, status=TILING)
    checks.require_rank((2,), scales, bias, status=TILING)
    result, k = _result(expanded, rows, scales, k), scales.shape[1] if scales else k
    tokens, width = result.shape
    checks.require(k > 0, f"k is {k}; a token needs an expert", TILING)
    checks.require_shape((tokens * k,), rows, status=TILING)
    checks.require_shape((tokens, k), experts, status=TILING)
    checks.require_shape(result.shape, skip, second_skip, status=TILING)
    checks.require(skip or not second_skip, "x2 goes only with x1", TILING)
    if bias:
        count = expanded.shape[0] if mode % 2 else max(bias.shape[0], k)
        checks.require(experts, "bias needs expertIdx", TILING)
        checks.require_shape((count, width), bias, status=TILING)
    if not (mode % 2 or chip.is_950):
        checks.require_shape((tokens * k, width), expanded, status=TILING)
    check_outputs([result], out)

    def kernel(
        x: Array, listed: Array, skips: list[Any], table: Any, weights: Any, ids: Any
    ) -> Array:
        x = x.reshape(-1, width)
        places = listed.reshape(tokens, k) if mode > 1 else listed.reshape(k, tokens).T
        in_range(places[places != -1], len(x), "expandedRowIdx")
        biases = None if table is None else (table, in_range(ids, len(table), "expertIdx"))
        return weighted_sums(
            x, places, weights, [each for each in skips if each is not None], biases
        )

    reads = expanded, rows, (skip, second_skip), bias, scales, experts
    return NOTHING if out.is_empty else Launch(kernel, reads, (out,), needs_workspace=True)


def _v1_rule(chip: Chip, expanded: TensorArg, skip: TensorArg, *others: Any) -> Output:
    return like(skip)


@operator("aclnnMoeFinalizeRouting", _v1_rule, dtypes=dt.FLOATS, checks="main")
def finalize_routing(
    chip: Chip,
    expanded: TensorArg,
    skip: TensorArg,
    second_skip: TensorArg | None,
    bias: TensorArg,
    scales: TensorArg,
    rows: TensorArg,
    experts: TensorArg,
    out: TensorArg,
) -> Launch:
    return _finalizing(chip, (expanded, rows, skip, second_skip, bias, scales, experts), 0, out)


def _v2_rule(chip: Chip, expanded: TensorArg, rows: TensorArg, *others: Any) -> Output:
    return _result(expanded, rows, others[3])


@operator(
    "aclnnMoeFinalizeRoutingV2",
    _v2_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"dropPadMode": 0},
)
def finalize_routing_v2(
    chip: Chip,
    expanded: TensorArg,
    rows: TensorArg,
    skip: TensorArg | None,
    second_skip: TensorArg | None,
    bias: TensorArg | None,
    scales: TensorArg | None,
    experts: TensorArg | None,
    mode: int,
    out: TensorArg,
) -> Launch:
    return _finalizing(chip, (expanded, rows, skip, second_skip, bias, scales, experts), mode, out)


def _v4_rule(chip: Chip, expanded: TensorArg, rows: TensorArg, *others: Any) -> Output:
    return _result(expanded, rows, others[3], others[-1])


@operator(
    "aclnnMoeFinalizeRoutingV4",
    _v4_rule,
    dtypes=dt.FLOATS,
    checks="page",
    note="zero, copy and constant experts",
    defaults={"dropPadMode": 0, "k": 1},
)
def finalize_routing_v4(
    chip: Chip,
    expanded: TensorArg,
    rows: TensorArg,
    skip: TensorArg | None,
    second_skip: TensorArg | None,
    bias: TensorArg | None,
    scales: TensorArg | None,
    experts: TensorArg | None,
    x: TensorArg | None,
    first_alpha: TensorArg | None,
    second_alpha: TensorArg | None,
    constants: TensorArg | None,
    mode: int,
    zero_range: Shape | None,
    copy_range: Shape | None,
    constant_range: Shape | None,
    k: int,
    out: TensorArg,
) -> Launch:
    if any((x, first_alpha, second_alpha, constants, zero_range, copy_range, constant_range)):
        raise not_emulated("an expert that gives zeros, copies or constants")
    return _finalizing(
        chip, (expanded, rows, skip, second_skip, bias, scales, experts), mode, out, k
    )
