"""Rotary position embeddings. The references turn a head by a matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    changed,
    nulls,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling


def turning(size: int, mode: int) -> tuple[Array, Array]:
    """The matrices that x is multiplied by, before cos and before sin."""
    span = (size // 2, 1, size // 4, size // 2)[mode]
    turn = np.zeros((size, size))
    for first in range(size):
        if first // span % 2 == 0:
            turn[first, first + span], turn[first + span, first] = 1, -1
    order = [*range(0, size, 2), *range(1, size, 2)] if mode == 3 else range(size)
    reorder = np.eye(size)[:, order]
    return reorder, reorder @ turn


def embedded(x: Array, cos: Array, sin: Array, mode: int) -> Array:
    """Elements past cos's last size stay."""
    size = cos.shape[-1]
    reorder, turn = turning(size, mode)
    head = x[..., :size]
    return np.concatenate([head @ reorder * cos + head @ turn * sin, x[..., size:]], -1)


def _rotary(call: Arguments) -> Expected:
    if getattr(call, "rotate", None) is not None:
        return {"out": cancelling(call.x * call.cos + call.x @ call.rotate * call.sin)}
    return {"out": cancelling(embedded(call.x, call.cos, call.sin, getattr(call, "mode", 3)), 2)}


def _cases(
    chip: Chip, wholes: Sequence[str], tables: Sequence[str], **others: Any
) -> Iterator[Case]:
    def make(
        dtype: DType = dt.FLOAT32,
        shape: Shape = (2, 5, 3, 8),
        table: Shape = (1, 5, 1, 8),
        mode: int = 0,
    ) -> Case:
        tensors = dict.fromkeys(wholes, tensor(shape, dtype)) | dict.fromkeys(
            tables, tensor(table, dtype)
        )
        return valid(f"{shape} by {table} in mode {mode}", **tensors, mode=mode, **others)

    def only_on_950(why: str, *shapes: Any) -> Case:
        return changed(make(dt.FLOAT32, *shapes), 0 if chip.is_950 else TILING, why)

    yield from sweep(make, dt.FLOATS)
    for table in [(2, 5, 3, 8), (2, 5, 1, 8), (2, 1, 1, 8), (2, 1, 3, 8)]:
        yield make(table=table)
    yield make(shape=(2, 3, 4, 16), table=(1, 1, 4, 16))
    yield make(shape=(5, 3, 8), table=(5, 1, 8))
    yield make(shape=(0, 5, 3, 8))
    yield make(mode=1)
    yield only_on_950("quarters", (2, 5, 3, 8), (1, 5, 1, 8), 2)
    yield only_on_950("interleaved halves", (2, 5, 3, 8), (1, 5, 1, 8), 3)
    yield only_on_950("interleaved, with a table for each sequence", (2, 5, 3, 8), (2, 5, 1, 8), 1)
    yield only_on_950("only the batch shares a table", (2, 5, 3, 8), (1, 5, 3, 8))
    yield only_on_950("a wide head", (1, 1, 1, 898), (1, 1, 1, 898))
    if "x" in wholes:
        yield only_on_950("BNSD with many heads", (3, 6, 2, 16), (1, 1, 2, 16))
        yield only_on_950("BNSD with an unaligned head", (2, 2, 4, 8), (1, 1, 4, 8))
    else:
        yield only_on_950("B1SD with few tokens", (3, 2, 2, 8), (3, 1, 2, 8))
        yield accepted(make(), "without x", xOptional=None)
        yield retyped(make(), INVALID, "a narrow dcos", dcosOut="float16")
        yield reshaped(make(), TILING, "dsin of another shape", dsinOut=(1, 1, 1, 8))
    yield from nulls(make(), wholes[0], "sin")
    yield retyped(make(), INVALID, "two dtypes", cos="float16")
    yield reshaped(make(), TILING, "sin is not like cos", sin=(2, 5, 1, 8))
    yield reshaped(make(), TILING, "an output of another shape", **{wholes[-1]: (2, 5, 3, 4)})
    yield changed(make(table=(1, 4, 1, 8)), TILING, "another length")
    yield changed(make(table=(5, 1, 8)), TILING, "another rank")
    yield changed(make(shape=(5, 8), table=(5, 8)), TILING, "two axes")
    yield changed(make(shape=(1, 1, 1, 7), table=(1, 1, 1, 7)), TILING, "an odd head")
    yield changed(make(mode=4), TILING, "an unknown mode")


@samples("aclnnRotaryPositionEmbedding", _rotary)
def rotary(chip: Chip) -> Iterator[Case]:
    return _cases(chip, ("x", "out"), ("cos", "sin"))


@samples("aclnnRotaryPositionEmbeddingV2", _rotary)
def rotary_v2(chip: Chip) -> Iterator[Case]:
    cases = list(_cases(chip, ("x", "out"), ("cos", "sin"), rotate=None))
    yield from cases
    by_matrix = changed(cases[0], INVALID if chip.is_950 else 0, "a matrix", rotate=tensor((8, 8)))
    yield by_matrix
    if not chip.is_950:
        yield retyped(by_matrix, INVALID, "a narrow matrix", rotate="float16")
        yield reshaped(by_matrix, TILING, "a small matrix", rotate=(4, 4))
        yield reshaped(by_matrix, TILING, "a matrix, and sin is not like cos", sin=(8,))
        yield changed(by_matrix, TILING, "a matrix and an unknown mode", mode=4)


def _rotary_grad(call: Arguments) -> Expected:
    if not call.dy.size:
        return {}
    reorder, turn = turning(call.dy.shape[-1], call.mode)
    expected = {
        "dxOut": cancelling(call.dy * call.cos @ reorder.T + call.dy * call.sin @ turn.T, 2)
    }
    if call.xOptional is not None:
        shared = tuple(axis for axis, size in enumerate(call.cos.shape) if size == 1)
        for name, matrix in [("dcosOut", reorder), ("dsinOut", turn)]:
            terms = call.dy * (call.xOptional @ matrix)
            expected[name] = cancelling(
                terms.sum(shared, keepdims=True), terms.size // call.cos.size
            )
    return expected


@samples("aclnnRotaryPositionEmbeddingGrad", _rotary_grad)
def rotary_grad(chip: Chip) -> Iterator[Case]:
    return _cases(chip, ("dy", "xOptional", "dxOut"), ("cos", "sin", "dcosOut", "dsinOut"))


@samples("aclnnInterleaveRope", _rotary)
def interleave_rope(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, table: Shape = (2, 1, 3, 64)) -> Case:
        x, cos = tensor((2, 2, 3, table[-1]), dtype), tensor(table, dtype)
        return valid(f"by {table}", x=x, cos=cos, sin=cos, out=x)

    yield from sweep(make, dt.FLOATS if chip.is_950 else dt.HALVES)
    yield make(table=(2, 1, 1, 64))
    yield reshaped(make(), 0, "no heads", x=(2, 0, 3, 64), out=(2, 0, 3, 64))
    for table in [(1, 1, 3, 64), (2, 1, 3, 32)]:
        yield changed(make(table=table), 0 if chip.is_950 else TILING, f"by {table}")
    yield changed(make(table=(2, 1, 2, 64)), TILING, "another length")


def _applied(call: Arguments) -> Expected:
    mode = ("half", "interleave", "quarter").index(getattr(call, "rotaryMode", None) or "half")
    return {
        name: cancelling(embedded(call[name], call.cos, call.sin, mode), 2)
        for name in ("queryRef", "keyRef")
    }


def _apply_cases(chip: Chip, **settings: Any) -> Iterator[Case]:
    def make(
        dtype: DType = dt.FLOAT32, layout: str = "BSND", size: int = 64, heads: int = 4
    ) -> Case:
        def shaped(count: int) -> TensorCase:
            return tensor([{"B": 2, "N": count, "D": size}.get(axis, 3) for axis in layout], dtype)

        number = ["BSND", "SBND", "BNSD", "TND"].index(layout) + 1
        tensors = {
            "queryRef": shaped(heads),
            "keyRef": shaped(2),
            "cos": shaped(1),
            "sin": shaped(1),
        }
        return valid(f"{layout}, {heads} heads of {size}", **tensors, layout=number, **settings)

    def with_tables(case: Case, status: int, why: str, shape: Shape) -> Case:
        return reshaped(case, status, why, cos=shape, sin=shape)

    on_910b = 0 if chip.is_950 else TILING
    yield from sweep(make, dt.FLOATS)
    yield make(layout="TND", size=128)
    yield with_tables(make(size=128), 0, "half of each head", (2, 3, 1, 64))
    yield make(size=0)
    for case in [
        make(layout="SBND"),
        make(layout="BNSD"),
        make(size=32),
        make(dt.BFLOAT16, "TND", 128, 80),
    ]:
        yield changed(case, on_910b, case.why)
    yield with_tables(make(), on_910b, "one table for the batch", (1, 3, 1, 64))
    yield with_tables(make(), TILING, "a table for each head", (2, 3, 4, 64))
    yield changed(make(size=7), TILING, "an odd head")
    yield changed(make(), TILING, "TND with four axes", layout=4)
    yield reshaped(make(), TILING, "a shorter key", keyRef=(2, 2, 2, 64))
    yield reshaped(make(), TILING, "sin is not like cos", sin=(2, 3, 1, 32))
    yield retyped(make(), INVALID, "two dtypes", cos="float16")
    yield from nulls(make(), "keyRef")
    if settings:
        for name in ("interleave", "quarter", None):
            yield accepted(make(), f"mode {name}", rotaryMode=name)
        yield changed(make(), TILING, "an unknown mode", rotaryMode="third")


samples("aclnnApplyRotaryPosEmb", _applied)(_apply_cases)
samples("aclnnApplyRotaryPosEmbV2", _applied)(lambda chip: _apply_cases(chip, rotaryMode="half"))
