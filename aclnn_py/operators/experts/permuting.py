"""Megatron's permutation of tokens by expert, its inverse, and the gradients of both."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.experts.combining import weighted_sums
from aclnn_py.operators.experts.routing import (
    Layout,
    check_outputs,
    check_tokens,
    dispatching,
    require_option,
)
from aclnn_py.operators.indexing.gathering import slices_at
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator

_PERMUTED = (*dt.FLOATS, dt.INT8)
_UNPADDED = {"paddedMode": False}
# The 910B's limits. It sorts positions as float32.
_MOST_K, _MOST_CHOICES = 512, 2**24 - 2


def _check_common(chip: Chip, padded: bool, k: int) -> None:
    checks.require(
        not padded,
        "paddedMode is true; no chip offers it",
        checks.INVALID if chip.is_950 else TILING,
    )
    require_option("k", k, range(1, 2**31 if chip.is_950 else _MOST_K + 1))


def _places(listed: Array, k: int, rows: int, weights: Array | None = None) -> Array:
    """Each token's rows. Those that were cut off are -1, and so are those of no weight."""
    places = listed.reshape(-1, k)
    is_used = places < rows if weights is None else (places < rows) & (widen(weights) != 0)
    if np.any(is_used & (places < 0)):
        chip_may_differ("sortedIndices holds a negative row, which counts as zeros here")
    return np.where(is_used & (places >= 0), places, -1)


def _permute_rule(
    chip: Chip, tokens: TensorArg, choices: TensorArg, kept: int, padded: bool
) -> tuple[Output, Output]:
    rows = min(kept, choices.size) if kept > 0 else max(choices.size + kept, 0)
    return Output((rows, *tokens.shape[1:]), tokens.dtype), Output((choices.size,), dt.INT32)


@operator(
    "aclnnMoeTokenPermute",
    _permute_rule,
    out=2,
    dtypes=_PERMUTED,
    checks="main",
    defaults={"numOutTokens": 0, **_UNPADDED},
)
def permute(
    chip: Chip,
    tokens: TensorArg,
    choices: TensorArg,
    kept: int,
    padded: bool,
    out: TensorArg,
    rows: TensorArg,
) -> Launch:
    checks.require_dtype(_PERMUTED, tokens)
    checks.require_dtype(dt.INDEXES, choices)
    check_tokens(tokens, choices, (1, 2))
    _check_common(chip, padded, math.prod(choices.shape[1:]))
    require_option(
        "the number of indices", choices.size, range(2**31 if chip.is_950 else _MOST_CHOICES + 1)
    )
    check_outputs(_permute_rule(chip, tokens, choices, kept, padded), out, rows)
    return dispatching(
        tokens, choices, Layout(out.shape[0]), out, [(rows, lambda routes: routes.rows)]
    )


def _summing(
    rows: TensorArg, listed: TensorArg, weights: TensorArg | None, k: int, out: TensorArg
) -> Launch:
    def kernel(x: Array, places: Array, shares: Array | None) -> Array:
        return weighted_sums(x, _places(places, k, len(x), shares), shares)

    return (
        NOTHING
        if out.is_empty
        else Launch(kernel, (rows, listed, weights), (out,), needs_workspace=True)
    )


def _check_rows(
    chip: Chip,
    rows: TensorArg,
    listed: TensorArg,
    weights: TensorArg | None,
    padded: bool,
    k: int = 1,
) -> int:
    """How many rows each token has."""
    checks.require_dtype(dt.FLOATS, rows, weights)
    checks.require_dtype((dt.INT32,), listed)
    checks.require_rank((2,), rows, weights, status=TILING)
    k = weights.shape[1] if weights else k
    _check_common(chip, padded, k)
    checks.require_shape(
        (weights.size if weights else listed.size // k * k,), listed, status=TILING
    )
    return k


def _permute_grad_rule(
    chip: Chip, grad: TensorArg, listed: TensorArg, k: int, padded: bool
) -> Output:
    return Output((listed.size // max(k, 1), *grad.shape[1:]), grad.dtype)


@operator(
    "aclnnMoeTokenPermuteGrad",
    _permute_grad_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_UNPADDED,
)
def permute_grad(
    chip: Chip, grad: TensorArg, listed: TensorArg, k: int, padded: bool, out: TensorArg
) -> Launch:
    _check_rows(chip, grad, listed, None, padded, k)
    check_outputs([_permute_grad_rule(chip, grad, listed, k, padded)], out)
    return _summing(grad, listed, None, k, out)


def _unpermute_rule(
    chip: Chip, rows: TensorArg, listed: TensorArg, weights: TensorArg | None, *others: Any
) -> Output:
    return Output((length_along(weights or listed, 0), *rows.shape[1:]), rows.dtype)


@operator(
    "aclnnMoeTokenUnpermute", _unpermute_rule, dtypes=dt.FLOATS, checks="main", defaults=_UNPADDED
)
def unpermute(
    chip: Chip,
    rows: TensorArg,
    listed: TensorArg,
    weights: TensorArg | None,
    padded: bool,
    padded_shape: Shape | None,
    out: TensorArg,
) -> Launch:
    k = _check_rows(chip, rows, listed, weights, padded)
    check_outputs([_unpermute_rule(chip, rows, listed, weights)], out)
    return _summing(rows, listed, weights, k, out)


def _unpermute_grad_rule(
    chip: Chip,
    rows: TensorArg | None,
    grad: TensorArg,
    listed: TensorArg,
    weights: TensorArg | None,
    *others: Any,
) -> tuple[Output, Output | None]:
    count = length_along(rows or listed, 0)
    return Output((count, *grad.shape[1:]), grad.dtype), like(weights) if weights else None


@operator(
    "aclnnMoeTokenUnpermuteGrad",
    _unpermute_grad_rule,
    out=2,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_UNPADDED,
)
def unpermute_grad(
    chip: Chip,
    rows: TensorArg | None,
    grad: TensorArg,
    listed: TensorArg,
    weights: TensorArg | None,
    padded: bool,
    padded_shape: Shape | None,
    rows_grad: TensorArg,
    weights_grad: TensorArg | None,
) -> Launch:
    needs_rows = weights or chip.is_950
    checks.require(rows or not needs_rows, "permutedTokens is NULL", checks.NULL)
    k = _check_rows(chip, grad, listed, weights, padded)
    count = length_along(rows or rows_grad, 0)
    wanted = Output((count, grad.shape[1]), grad.dtype)
    checks.require_shape((listed.size // k, grad.shape[1]), grad, status=TILING)
    checks.require(not grad.is_empty, f"{grad.name} is {grad.shape}; it cannot be empty", TILING)
    outputs = rows or rows_grad, rows_grad, weights_grad
    _, *writes = check_outputs([wanted, wanted, like(weights) if weights else None], *outputs)

    def kernel(
        x: Any, upstream: Array, order: Array, shares: Any, x_grad: Array, shares_grad: Any
    ) -> None:
        places = _places(order, k, count)
        x_grad[...] = 0
        if shares is not None:
            shares_grad[...] = 0
        tokens, columns = np.nonzero(places >= 0)
        for block in slices(tokens.size, grad.shape[1]):
            choice = tokens[block], columns[block]
            slopes = slices_at(upstream, choice[0], 0)
            if shares is not None:
                slopes = widen(slopes)
                shares_grad[choice] = (slopes * widen(slices_at(x, places[choice], 0))).sum(-1)
                slopes *= widen(shares[choice])[:, None]
            x_grad[places[choice]] = cast(slopes, grad.dtype)

    return Launch(
        kernel, (rows, grad, listed, weights), writes, fills_outputs=True, needs_workspace=True
    )
