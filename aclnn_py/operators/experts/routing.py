"""Sorting tokens by expert: what every version of the dispatch shares.

A choice is one of a token's k experts. Choices are numbered token by token.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.gathering import slices_at
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.indexing.runs import stable_order
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import filling
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import round_to, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.quantization.codes import encode
from aclnn_py.operators.quantization.dynamic import symmetric

# From rows of tokens and each one's expert, counted from the first: int8 rows, and their scales.
Quantiser: TypeAlias = Callable[[Array, Array, Any, Any], tuple[Array, Any]]


class Layout(NamedTuple):
    """Rows end to end, or with a capacity that many for each expert, cut or padded with zeros."""

    rows: int
    capacity: int = 0
    # None where experts are only sorted by their numbers, which may then be anything.
    experts: range | None = None
    # Whether a choice of another expert is dropped. Otherwise it is a fault.
    drops_others: bool = False

    def shape(self, *row: int) -> Shape:
        return (
            (self.rows // self.capacity, self.capacity, *row)
            if self.capacity
            else (self.rows, *row)
        )


class Routes(NamedTuple):
    # The choices, sorted by expert, and the row of each choice or else -1.
    order: Array
    rows: Array
    # How many choices each expert got, before any was cut.
    counts: Array


def require_option(name: str, value: int, choices: Sequence[int]) -> None:
    allowed = (
        f"in {choices[0]}..{choices[-1]}"
        if len(choices) > 4
        else checks.one_of(choices or ["none"])
    )
    checks.require(value in choices, f"{name} is {value}; it must be {allowed}", TILING)


def check_tokens(x: TensorArg, choices: TensorArg, ranks: Sequence[int] = (2,)) -> None:
    checks.require(
        x.rank == 2 and choices.rank in ranks and x.shape[0] == choices.shape[0],
        f"{x.name} is {x.shape} and {choices.name} is {choices.shape}; they must be "
        "(tokens, hidden size) and (tokens, k)",
        TILING,
    )


def layout_of(choices: TensorArg, active: int, capacity: int, experts: int, pads: int) -> Layout:
    if pads:
        message = (
            f"expertCapacity is {capacity} and expertNum is {experts}; dropPadMode 1 needs both"
        )
        checks.require(min(capacity, experts) > 0, message, TILING)
        return Layout(experts * capacity, capacity, range(experts))
    return Layout(min(active, choices.size) if active > 0 else choices.size)


def check_routing(x: TensorArg, choices: TensorArg, capacity: int, pads: int) -> None:
    checks.require_dtype((dt.INT32,), choices)
    check_tokens(x, choices)
    require_option("dropPadMode", pads, (0, 1))
    message = f"expertCapacity is {capacity}; it cannot pass the {x.shape[0]} tokens"
    checks.require(not pads or capacity <= x.shape[0], message, TILING)


def check_outputs(
    wanted: Sequence[Output | None], *outputs: TensorArg | None
) -> list[TensorArg | None]:
    """The outputs, with None for those that the options turn off."""
    for output, out in zip(wanted, outputs, strict=True):
        if output is not None:
            checks.require(out, "an output that the options ask for is NULL", checks.NULL)
            checks.require_dtype((output.dtype,), out)
            checks.require_shape(output.shape, out, status=TILING)
    return [output and out for output, out in zip(wanted, outputs, strict=True)]


def route(choices: Array, layout: Layout) -> Routes:
    keys, experts = choices.reshape(-1).astype(np.int64), layout.experts
    counts = np.array([keys.size])
    if experts is not None:
        keys -= experts.start
        if layout.drops_others:
            keys[keys < 0] = 2**31  # they sort last
        else:
            in_range(keys, len(experts), "expertIdx")
        counts = np.bincount(keys[keys < len(experts)], minlength=len(experts))
    order = stable_order(keys)
    kept = order[: counts.sum()]
    places = np.arange(kept.size)
    if layout.capacity:
        ranks = places - np.repeat(np.cumsum(counts) - counts, counts)
        places = np.where(ranks < layout.capacity, keys[kept] * layout.capacity + ranks, -1)
    rows = np.full(keys.size, -1)
    rows[kept] = places
    return Routes(order, rows, counts)


def _static(rows: Array, experts: Array, scale: Array, offset: Array) -> tuple[Array, None]:
    """The chip does each step in float16."""
    factor, shift = (round_to(each.reshape(1), dt.FLOAT16) for each in (scale, offset))
    scaled = round_to(round_to(rows, dt.FLOAT16) * factor, dt.FLOAT16)
    return encode(round_to(scaled + shift, dt.FLOAT16), dt.INT8), None


def _dynamic(rows: Array, experts: Array, smoothing: Array | None, _: None) -> tuple[Array, Array]:
    rows = widen(rows)
    if smoothing is not None:
        rows = rows * smoothing[experts if len(smoothing) > 1 else 0]
    scaled, scales = symmetric(rows, 127, divides=True)
    return encode(scaled, dt.INT8), scales[:, 0]


def quantiser(
    mode: int, x: TensorArg, scale: TensorArg | None, offset: TensorArg | None, experts: int
) -> Quantiser:
    """Mode 0 is static, and mode 1 finds a scale for each row."""
    checks.require_dtype(dt.FLOATS, x)
    if mode == 0:
        checks.require(scale and offset, "quantMode 0 needs a scale and an offset", TILING)
        checks.require_shape((1,), scale, offset, status=TILING)
        return _static
    if scale is not None and scale.shape != (1, x.shape[1]):
        checks.require_shape((experts, x.shape[1]), scale, status=TILING)
    return _dynamic


def dispatching(
    x: TensorArg,
    choices: TensorArg,
    layout: Layout,
    expanded: TensorArg,
    summaries: Sequence[tuple[TensorArg | None, Callable[[Routes], Array]]],
    quantise: Quantiser | None = None,
    factors: tuple[TensorArg | None, TensorArg | None] = (None, None),
    scales: TensorArg | None = None,
) -> Launch:
    """Copy tokens to their rows. Unquantised, a scale for each token travels with it.

    Without a capacity, the rows past the last token's stay as they are.
    """
    if choices.is_empty:
        return filling(0, *(out for out, _ in summaries if out))
    k, first = choices.size // x.shape[0], layout.experts.start if layout.experts else 0

    def kernel(
        tokens: Array, ids: Array, given: list[Any], out: Array, out_scales: Any, *others: Any
    ) -> None:
        routes = route(ids, layout)
        for target, (_, summarise) in zip(others, summaries, strict=True):
            if target is not None:
                target[...] = summarise(routes)
        if layout.capacity:
            out[...] = np.zeros((), out.dtype)
            if out_scales is not None:
                out_scales[...] = 0
        placed = np.flatnonzero((routes.rows >= 0) & (routes.rows < layout.rows))
        for block in slices(placed.size, x.shape[1]):
            chosen = placed[block]
            rows, places = slices_at(tokens, chosen // k, 0), routes.rows[chosen]
            if quantise is not None:
                rows, found = quantise(rows, ids.flat[chosen] - first, *given)
            else:
                found = None if out_scales is None else given[0][chosen // k]
            out[np.unravel_index(places, out.shape[:-1])] = rows
            if out_scales is not None:
                out_scales[places] = found

    writes = (expanded, scales, *(out for out, _ in summaries))
    return Launch(kernel, (x, choices, factors), writes, fills_outputs=True, needs_workspace=True)
