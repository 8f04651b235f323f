"""MoeInitRouting: a row for each choice of an expert, sorted by expert."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.experts.routing import (
    check_outputs,
    check_routing,
    check_tokens,
    dispatching,
    layout_of,
    quantiser,
    require_option,
)
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.indexing.runs import stable_order
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.registry import operator


def _v1_rule(
    chip: Chip, x: TensorArg, rows: TensorArg, choices: TensorArg, active: int
) -> tuple[Output, ...]:
    check_tokens(x, choices)
    each = Output((choices.size,), dt.INT32)
    return Output((min(active, x.shape[0]) * choices.shape[1], x.shape[1]), x.dtype), each, each


@operator("aclnnMoeInitRouting", _v1_rule, out=3, dtypes=dt.FLOATS, checks="main")
def init_routing(
    chip: Chip,
    x: TensorArg,
    numbers: TensorArg,
    choices: TensorArg,
    active: int,
    expanded: TensorArg,
    rows: TensorArg,
    experts: TensorArg,
) -> Launch:
    """Here the caller numbers the choices, and number n belongs to token n modulo their count."""
    checks.require_dtype(dt.FLOATS, x)
    checks.require_dtype((dt.INT32,), numbers, choices)
    checks.require_same_shape(choices, numbers, status=TILING)
    checks.require(active >= 0, f"activeNum is {active}; it cannot be negative", TILING)
    check_outputs(_v1_rule(chip, x, numbers, choices, active), expanded, rows, experts)

    def kernel(tokens: Array, given: Array, ids: Array) -> tuple[Array, Array, Array]:
        order = stable_order(ids.reshape(-1))
        sources, places = (
            in_range(given.reshape(-1)[order], ids.size, "rowIdx"),
            np.zeros_like(order),
        )
        places[sources] = np.arange(ids.size)
        return tokens[sources[: expanded.shape[0]] % len(tokens)], places, ids.reshape(-1)[order]

    if choices.is_empty:
        return NOTHING
    return Launch(kernel, (x, numbers, choices), (expanded, rows, experts), needs_workspace=True)


def _v2_rule(
    chip: Chip,
    x: TensorArg,
    choices: TensorArg,
    active: int,
    capacity: int,
    experts: int,
    pads: int,
    counting: int,
    counts_uncut: bool,
) -> tuple[Output, Output, Output | None, Output | None]:
    layout, counts = (
        layout_of(choices, active, capacity, experts, pads),
        Output((experts,), dt.INT32),
    )
    return (
        Output(layout.shape(*x.shape[1:]), x.dtype),
        Output((choices.size,), dt.INT32),
        counts if counting and not pads else None,
        counts if counts_uncut and pads else None,
    )


def _quant_rule(
    chip: Chip, x: TensorArg, choices: TensorArg, *others: Any
) -> tuple[Output | None, ...]:
    _, _, *options, mode = others
    expanded, *summaries = _v2_rule(chip, x, choices, *options)
    scales = Output((math.prod(expanded.shape[:-1]),), dt.FLOAT32) if mode == 1 else None
    return expanded._replace(dtype=dt.INT8), *summaries, scales


def _v2_routing(
    x: TensorArg,
    choices: TensorArg,
    options: tuple[int, int, int, int, int],
    outputs: Sequence[TensorArg | None],
    *quantisation: Any,
) -> Launch:
    active, capacity, experts, pads, counting = options
    message = f"activeNum, expertCapacity and expertNum are {options[:3]}; none may be negative"
    checks.require(min(active, capacity, experts) >= 0, message, TILING)
    require_option("expertTokensCountOrCumsumFlag", counting, range(3) if experts else (0,))
    layout = layout_of(choices, active, capacity, experts, pads)
    expanded, rows, counts, uncut = outputs
    assert expanded is not None
    summaries = (
        (rows, lambda routes: routes.rows),
        (counts, lambda routes: routes.counts.cumsum() if counting == 1 else routes.counts),
        (uncut, lambda routes: routes.counts),
    )
    layout = layout._replace(experts=range(experts)) if experts else layout
    return dispatching(x, choices, layout, expanded, summaries, *quantisation)


_V2_OPTIONS = (
    "activeNum",
    "expertCapacity",
    "expertNum",
    "dropPadMode",
    "expertTokensCountOrCumsumFlag",
)
_V2_DEFAULTS = {**dict.fromkeys(_V2_OPTIONS, 0), "expertTokensBeforeCapacityFlag": False}


@operator(
    "aclnnMoeInitRoutingV2",
    _v2_rule,
    out=4,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={f"{name}Optional": value for name, value in _V2_DEFAULTS.items()},
)
def init_routing_v2(
    chip: Chip,
    x: TensorArg,
    choices: TensorArg,
    active: int,
    capacity: int,
    experts: int,
    pads: int,
    counting: int,
    counts_uncut: bool,
    *outputs: TensorArg | None,
) -> Launch:
    checks.require_dtype(dt.FLOATS, x)
    check_routing(x, choices, capacity, pads)
    options = active, capacity, experts, pads, counting
    wanted = check_outputs(_v2_rule(chip, x, choices, *options, counts_uncut), *outputs)
    return _v2_routing(x, choices, options, wanted)


@operator(
    "aclnnMoeInitRoutingQuantV2",
    _quant_rule,
    out=5,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_V2_DEFAULTS, "quantMode": 1},
)
def init_routing_quant(
    chip: Chip,
    x: TensorArg,
    choices: TensorArg,
    scale: TensorArg | None,
    offset: TensorArg | None,
    active: int,
    capacity: int,
    experts: int,
    pads: int,
    counting: int,
    counts_uncut: bool,
    mode: int,
    *outputs: TensorArg | None,
) -> Launch:
    checks.require_dtype((dt.FLOAT32,), scale, offset)
    check_routing(x, choices, capacity, pads)
    require_option("quantMode", mode, (0, 1))
    quantise, options = (
        quantiser(mode, x, scale, offset, experts),
        (active, capacity, experts, pads, counting),
    )
    rule = _quant_rule(chip, x, choices, scale, offset, *options, counts_uncut, mode)
    *wanted, scales = check_outputs(rule, *outputs)
    return _v2_routing(x, choices, options, wanted, quantise, (scale, offset), scales)
