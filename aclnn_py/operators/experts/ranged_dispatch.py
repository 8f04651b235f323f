"""The third MoeInitRouting, which serves a range of the experts, as one of several cards does."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.experts.routing import (
    Routes,
    check_outputs,
    check_routing,
    dispatching,
    layout_of,
    quantiser,
    require_option,
)
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator

_V3_DTYPES = PerChip((*dt.FLOATS, dt.INT8), (*dt.FLOATS, dt.INT8, dt.HIFLOAT8))
_CUMULATIVE, _COUNTS, _PAIRS = range(3)
_MOST_EXPERTS = 10240


def _active_experts(experts: int, bounds: Shape | None) -> range:
    start, end, *others = (*bounds, 0)[: max(len(bounds), 2)] if bounds else (0, experts)
    checks.require(
        0 <= start < end <= experts and not others,
        f"the active experts are {list(bounds or (0, experts))}; they must be a start and an end "
        f"within expertNum, {experts}",
        TILING,
    )
    return range(start, end)


def _v3_rule(chip: Chip, x: TensorArg, choices: TensorArg, *others: Any) -> tuple[Output, ...]:
    scale, _, active, capacity, experts, pads, counting, wants_counts, mode, bounds, _ = others
    layout = layout_of(choices, active, capacity, experts, pads)
    counts = (experts, 2) if counting == _PAIRS else (len(_active_experts(experts, bounds)),)
    return (
        Output(layout.shape(*x.shape[1:]), x.dtype if mode < 0 else dt.INT8),
        Output((choices.size,), dt.INT32),
        Output(counts, dt.INT64).filled_if(wants_counts),
        Output((layout.rows,), dt.FLOAT32).filled_if(mode == 1 or (mode < 0 and scale)),
    )


@operator(
    "aclnnMoeInitRoutingV3",
    _v3_rule,
    out=4,
    dtypes=_V3_DTYPES,
    checks="page",
    note="the 950's quantisation to other types than int8",
    defaults={
        **dict.fromkeys(("activeNum", "expertCapacity", "quantMode"), -1),
        **dict.fromkeys(("dropPadMode", "expertTokensNumType", "rowIdxType"), 0),
        "expertTokensNumFlag": False,
    },
)
def init_routing_v3(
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
    wants_counts: bool,
    mode: int,
    bounds: Shape | None,
    lists_sources: int,
    *outputs: TensorArg | None,
) -> Launch:
    if chip.is_950 and (
        mode > 1 or (x.dtype in (*dt.ALL_FLOAT8S, dt.FLOAT4_E2M1) and x.dtype is not dt.HIFLOAT8)
    ):
        raise not_emulated(f"quantMode {mode} for {x.dtype}")
    checks.require_dtype(dtypes_on(chip, _V3_DTYPES), x)
    checks.require_dtype((dt.FLOAT32,), scale, offset)
    check_routing(x, choices, capacity, pads)
    require_option("expertTokensNumType", counting, range(3))
    require_option(
        "expertNum", experts, range(1, _MOST_EXPERTS // (2 if counting == _PAIRS else 1) + 1)
    )
    require_option("quantMode", mode, (-1, 0, 1))
    require_option("rowIdxType", lists_sources, (0,) if pads else (0, 1))
    checks.require(active >= -1, f"activeNum is {active}; it must be -1 or more", TILING)
    chosen = _active_experts(experts, bounds)
    message = f"dropPadMode 1 needs all {experts} experts, and expertTokensNumType 1 to count them"
    is_plain = len(chosen) == experts and (counting == _COUNTS or not wants_counts)
    checks.require(not pads or is_plain, message, TILING)
    quantise = None if mode < 0 else quantiser(mode, x, scale, offset, len(chosen))
    if mode < 0:
        checks.require_shape(x.shape[:1], scale, status=TILING)
    options = active, capacity, experts, pads, counting, wants_counts, mode, bounds, lists_sources
    rule = _v3_rule(chip, x, choices, scale, offset, *options)
    expanded, rows, counts, scales = check_outputs(
        [each if each.is_filled else None for each in rule], *outputs
    )
    assert expanded is not None

    def counted(routes: Routes) -> Array:
        if counting != _PAIRS:
            return routes.counts.cumsum() if counting == _CUMULATIVE else routes.counts
        used = np.flatnonzero(routes.counts)
        pairs = np.stack([used + chosen.start, routes.counts[used]], 1)
        return np.pad(pairs, ((0, experts - used.size), (0, 0)))

    layout = layout_of(choices, active, capacity, experts, pads)._replace(
        experts=chosen, drops_others=True
    )
    summaries = (
        (rows, lambda routes: routes.order if lists_sources else routes.rows),
        (counts, counted),
    )
    return dispatching(x, choices, layout, expanded, summaries, quantise, (scale, offset), scales)
