"""MoeInitRouting, in its first two versions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    changed,
    faulty,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Holds
from aclnn_py.operators.kit.sampling.loops import known_values

# Four tokens choose two of four experts. None chooses expert 2.
CHOICES = tensor_of([[3, 0], [1, 3], [3, 1], [0, 3]], "int32")


def rows_of(choices: Array, experts: Sequence[int], capacity: int = 0) -> dict[int, int]:
    """The row of each choice that gets one, in the order of the rows."""
    flat, rows = choices.ravel().tolist(), dict[int, int]()
    for slot, expert in enumerate(experts):
        own = [number for number, chosen in enumerate(flat) if chosen == expert]
        start = slot * capacity if capacity else len(rows)
        rows.update((number, start + i) for i, number in enumerate(own[: capacity or None]))
    return rows


def expanded(
    call: Arguments, experts: Sequence[int], mode: int, scale: Any
) -> tuple[Any, Exact, Any]:
    """What the rows, the choices' rows and the scales must be. Unused rows may hold anything."""
    rows = rows_of(call.expertIdx, experts, call.expertCapacity if call.dropPadMode else 0)
    result = np.zeros(call.expandedXOut.shape, call.x.dtype).reshape(-1, call.x.shape[1])
    scales = np.zeros(len(result))
    for number, row in list(rows.items())[: len(result)]:
        token = call.x[number // call.expertIdx.shape[1]]
        if mode == 0:
            token = np.clip(np.rint(token * scale + call.offsetOptional), -128, 127)
        elif mode == 1:
            expert = experts.index(call.expertIdx.flat[number])
            token = token * (1 if scale is None else scale[expert % len(scale)])
            scales[row] = max(abs(token)) / 127
            token = np.rint(token / scales[row])
        elif scale is not None:
            scales[row] = scale[number // call.expertIdx.shape[1]]
        result[row] = token
    used = len(result) if call.dropPadMode else min(len(rows), len(result))
    return (
        Holds(
            "the tokens, by expert",
            lambda out: np.array_equal(out.reshape(result.shape)[:used], result[:used]),
        ),
        Exact(np.array([rows.get(number, -1) for number in range(call.expertIdx.size)])),
        Holds("each row's scale", lambda out: np.allclose(out[:used], scales[:used], 1e-6, 0)),
    )


def counts_of(call: Arguments, experts: Sequence[int]) -> list[int]:
    return [call.expertIdx.ravel().tolist().count(expert) for expert in experts]


def _numbered(call: Arguments) -> Expected:
    order = list(rows_of(call.expertIdx, range(4)))
    sources = call.rowIdx.ravel()[order].tolist()
    return {
        "expandedXOut": Exact(
            call.x[[each % len(call.x) for each in sources]][: len(call.expandedXOut)]
        ),
        "expandedRowIdxOut": Exact(np.array([sources.index(each) for each in range(len(order))])),
        "expandedExpertIdxOut": Exact(call.expertIdx.ravel()[order]),
    }


@samples("aclnnMoeInitRouting", _numbered)
def init_routing(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(
            x=tensor((4, 3), dtype),
            rowIdx=tensor_of(np.arange(8).reshape(2, 4).T, "int32"),
            expertIdx=CHOICES,
            activeNum=9,
            expandedXOut=tensor((8, 3), dtype),
            expandedRowIdxOut=tensor(8, "int32"),
            expandedExpertIdxOut=tensor(8, "int32"),
        )

    base = make()
    yield from sweep(make, dt.FLOATS)
    yield accepted(base, "three tokens' worth", activeNum=3, expandedXOut=tensor((6, 3)))
    yield from nulls(base, "x", "rowIdx", "expertIdx", "expandedXOut")
    yield retyped(base, INVALID, "int64 experts", expertIdx="int64")
    yield reshaped(base, TILING, "rowIdx's shape", rowIdx=(8,))
    yield reshaped(base, TILING, "other tokens", x=(5, 3))
    yield changed(base, TILING, "a negative activeNum", activeNum=-1)


def _routed(call: Arguments, mode: int = -1) -> dict[str, Any]:
    rows, places, scales = expanded(call, range(4), mode, None if mode < 0 else call.scaleOptional)
    counts, flag = np.array(counts_of(call, range(4))), call.expertTokensCountOrCumsumFlag
    expected = {"expandedXOut": rows, "expandedRowIdxOut": places}
    if call.dropPadMode and call.expertTokensBeforeCapacityFlag:
        expected["expertTokensBeforeCapacityOutOptional"] = Exact(counts)
    elif flag and not call.dropPadMode:
        expected["expertTokensCountOrCumsumOutOptional"] = Exact(
            counts.cumsum() if flag == 1 else counts
        )
    return {**expected, **({"dynamicQuantScaleOutOptional": scales} if mode == 1 else {})}


def _second(dtype: DTypeLike, out: DTypeLike, **others: Any) -> Case:
    return valid(
        x=tensor_of(known_values((4, 3)), dtype),
        expertIdx=CHOICES,
        activeNum=0,
        expertCapacity=0,
        expertNum=4,
        dropPadMode=0,
        expertTokensCountOrCumsumFlag=1,
        expertTokensBeforeCapacityFlag=True,
        expandedXOut=tensor((8, 3), out),
        expandedRowIdxOut=tensor(8, "int32"),
        expertTokensCountOrCumsumOutOptional=tensor(4, "int32"),
        expertTokensBeforeCapacityOutOptional=tensor(4, "int32"),
        **others,
    )


def routing_cases(base: Case) -> Iterator[Case]:
    padded = reshaped(base, 0, expandedXOut=(4, 2, 3))
    counting = {"expertTokensNumType": 1} if "expertTokensNumType" in base.args else {}
    yield accepted(padded, "a capacity", dropPadMode=1, expertCapacity=2, **counting)
    yield from nulls(base, "x", "expertIdx", "expandedXOut", "expandedRowIdxOut")
    yield retyped(base, INVALID, "int64 experts", expertIdx="int64")
    yield reshaped(base, TILING, "too few rows", expandedXOut=(7, 3))
    yield changed(base, TILING, "an unknown mode", dropPadMode=2)
    yield changed(base, TILING, "no capacity", dropPadMode=1, **counting)
    yield changed(base, TILING, "a capacity past the tokens", dropPadMode=1, expertCapacity=5)
    yield changed(base, TILING, "a negative activeNum", activeNum=-2)


@samples("aclnnMoeInitRoutingV2", _routed)
def init_routing_v2(chip: Chip) -> Iterator[Case]:
    """Unlike its kin's, its header ends each number's name with "Optional"."""
    for case in _unquantised_cases():
        named = case.args.items()
        args = {f"{name}Optional" if isinstance(each, int) else name: each for name, each in named}
        yield replace(case, args=args)


def _unquantised_cases() -> Iterator[Case]:
    base = _second("float32", "float32")
    yield from sweep(lambda dtype: _second(dtype, dtype), dt.FLOATS)
    yield from routing_cases(base)
    yield accepted(base, "counts", expertTokensCountOrCumsumFlag=2)
    yield accepted(
        base, "five rows", activeNum=5, expertTokensCountOrCumsumFlag=0, expandedXOut=tensor((5, 3))
    )
    yield changed(base, TILING, "an unknown flag", expertTokensCountOrCumsumFlag=3)
    yield faulty(base, "no such expert", expertIdx=tensor_of([[0, 4]] * 4, "int32"))


STATIC = {"quantMode": 0, "scaleOptional": tensor_of([32]), "offsetOptional": tensor_of([90])}


@samples("aclnnMoeInitRoutingQuantV2", lambda call: _routed(call, call.quantMode))
def init_routing_quant(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        factors = {"scaleOptional": None, "offsetOptional": None}
        return _second(
            dtype, "int8", **factors, quantMode=1, dynamicQuantScaleOutOptional=tensor(8)
        )

    base = make()
    yield from sweep(make, dt.FLOATS)
    yield from routing_cases(base)
    yield accepted(base, "static", **STATIC)
    yield accepted(base, "smoothed", scaleOptional=tensor((4, 3)), expertTokensCountOrCumsumFlag=0)
    yield refused(base, "a 16-bit scale", scaleOptional=tensor((4, 3), "float16"))
    yield changed(base, TILING, "static, with no scale", quantMode=0)
    yield changed(accepted(base, "", **STATIC), TILING, "two offsets", offsetOptional=tensor(2))
    yield changed(base, TILING, "smoothing for other experts", scaleOptional=tensor((3, 3)))
    yield changed(base, TILING, "an unknown quantMode", quantMode=2)
