"""The third MoeInitRouting."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.experts.samples.dispatch import (
    CHOICES,
    STATIC,
    counts_of,
    expanded,
    routing_cases,
    rows_of,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    TILING,
    accepted,
    changed,
    refused,
    reshaped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import UNSPECIFIED, Arguments, Exact, Expected, Holds
from aclnn_py.operators.kit.sampling.loops import known_values


def _routed(call: Arguments) -> Expected:
    experts = range(*(call.activeExpertRangeOptional or [call.expertNum]))
    rows, places, scales = expanded(call, experts, call.quantMode, call.scaleOptional)
    counts, sources = counts_of(call, experts), list(rows_of(call.expertIdx, experts))
    pairs = [[expert, count] for expert, count in zip(experts, counts, strict=True) if count]
    pairs = [*pairs, [0, 0]][: call.expertNum]
    counted = [
        Exact(np.cumsum(counts)),
        Exact(np.array(counts)),
        Holds(
            "experts and their counts, then zeros", lambda out: out[: len(pairs)].tolist() == pairs
        ),
    ][call.expertTokensNumType]
    listed = Holds("each row's choice", lambda out: out[: len(sources)].tolist() == sources)
    has_scales = call.quantMode == 1 or (call.quantMode < 0 and call.scaleOptional is not None)
    return {
        "expandedXOut": rows,
        "expandedRowIdxOut": listed if call.rowIdxType else places,
        "expertTokensCountOrCumsumOut": counted if call.expertTokensNumFlag else UNSPECIFIED,
        "expandedScaleOut": scales if has_scales else UNSPECIFIED,
    }


@samples("aclnnMoeInitRoutingV3", _routed)
def init_routing_v3(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(
            x=tensor((4, 3), dtype),
            expertIdx=CHOICES,
            scaleOptional=None,
            offsetOptional=None,
            activeNum=-1,
            expertCapacity=-1,
            expertNum=4,
            dropPadMode=0,
            expertTokensNumType=0,
            expertTokensNumFlag=True,
            quantMode=-1,
            activeExpertRangeOptional=[],
            rowIdxType=0,
            expandedXOut=tensor((8, 3), dtype),
            expandedRowIdxOut=tensor(8, "int32"),
            expertTokensCountOrCumsumOut=tensor(4, "int64"),
            expandedScaleOut=tensor(8),
        )

    base = make()
    some = accepted(
        base,
        "two experts",
        activeExpertRangeOptional=[1, 3],
        expertTokensCountOrCumsumOut=tensor(2, "int64"),
    )
    to_int8 = {"x": tensor_of(known_values((4, 3))), "expandedXOut": tensor((8, 3), "int8")}
    yield from sweep(make, (*dt.FLOATS, dt.INT8, *([dt.HIFLOAT8] if chip.is_950 else [])))
    yield from routing_cases(base)
    yield some
    yield accepted(some, "sources, with counts", rowIdxType=1, expertTokensNumType=1)
    yield accepted(
        some, "pairs", expertTokensNumType=2, expertTokensCountOrCumsumOut=tensor((4, 2), "int64")
    )
    yield accepted(base, "scales travel", scaleOptional=tensor(4), expertTokensNumFlag=False)
    yield accepted(
        reshaped(base, 0, expandedXOut=(5, 3), expandedScaleOut=(5,)), "five rows", activeNum=5
    )
    yield accepted(base, "static", **STATIC, **to_int8)
    yield accepted(some, "dynamic", quantMode=1, scaleOptional=tensor((2, 3)), **to_int8)
    yield refused(base, "a 16-bit scale", scaleOptional=tensor(4, "float16"))
    yield changed(base, TILING, "a scale for each choice", scaleOptional=tensor(8))
    yield changed(some, TILING, "a capacity for some", dropPadMode=1, expertCapacity=2)
    yield changed(base, TILING, "experts past expertNum", activeExpertRangeOptional=[2, 5])
    for name, value in {"expertTokensNumType": 3, "expertNum": 10241, "rowIdxType": 2}.items():
        yield changed(base, TILING, f"{name} is {value}", **{name: value})
    yield (
        unemulated(base, "MXFP8", quantMode=3)
        if chip.is_950
        else changed(base, TILING, "MXFP8", quantMode=3)
    )
