"""Fused attention, in each layout and sparse mode that is emulated."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    absent,
    changed,
    parameter_names,
    tensor,
    tensor_of,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.loops import gradient, known_values

_BATCH, _HEADS, _ROWS, _COLUMNS = 2, 4, 2, 3
_SCALE = 0.5
_FAR = 2**31 - 1
# As (B, N, S, D). Two query heads share each key head, and values are narrower than keys.
_SHAPES = ((_BATCH, _HEADS, _ROWS, 2), (_BATCH, 2, _COLUMNS, 2), (_BATCH, 2, _COLUMNS, 1))
_DROP_MASK = np.array([0b10110111, 0b01111101, 0b11011110] * 6, np.uint8)[:16]


class _Setting(NamedTuple):
    why: str
    layout: str = "BNSD"
    dtype: str = "float32"
    sparse_mode: int = 0
    # Whether the query at a row sees the key at a column, in a sample.
    sees: Callable[[int, int, int], bool] | None = None
    band: tuple[int, int] = (_FAR, _FAR)
    keep_prob: float = 1.0


_SETTINGS = (
    _Setting("no mask", "BSND", "float16"),
    _Setting("dropout", "SBH", "bfloat16", keep_prob=0.75),
    _Setting("padding, and a row that sees nothing", "BSH", sees=lambda b, i, j: j < 2 - b - i),
    _Setting("causal from the start", sparse_mode=2, sees=lambda b, i, j: j <= i),
    _Setting("causal from the end", sparse_mode=3, sees=lambda b, i, j: j <= i + 1),
    _Setting("a band", sparse_mode=4, sees=lambda b, i, j: i <= j <= i + 1, band=(1, 0)),
)


def _in_layout(values: Array, layout: str) -> Array:
    order = {"BSH": "BSND", "SBH": "SBND"}.get(layout, layout)
    arranged: Array = np.einsum(f"BNSD->{order}", values)
    return arranged.reshape(*arranged.shape[:2], -1) if "H" in layout else arranged


def _visible(setting: _Setting) -> Array:
    shape = _BATCH, _ROWS, _COLUMNS
    seen = [setting.sees is None or setting.sees(*point) for point in np.ndindex(shape)]
    return np.reshape(seen, (_BATCH, 1, _ROWS, _COLUMNS))


def _attend(
    setting: _Setting, visible: Array, query: Array, key: Array, value: Array
) -> tuple[Array, Array, Array]:
    """The output, and each row's largest score and sum of powers."""
    scores = _SCALE * np.einsum("bnid,bnjd->bnij", query, key.repeat(2, axis=1))
    largest = np.finfo(np.float32).max
    maxima = np.max(scores, axis=-1, keepdims=True, where=visible, initial=-largest)
    powers = np.exp(scores - maxima, where=visible, out=np.zeros_like(scores))
    sums = np.where(
        visible.any(axis=-1, keepdims=True), powers.sum(axis=-1, keepdims=True), largest
    )
    if setting.keep_prob < 1:
        index = np.arange(powers.size).reshape(powers.shape)
        powers *= (_DROP_MASK[index // 8] >> index % 8 & 1) / setting.keep_prob
    out = np.einsum("bnij,bnjd->bnid", powers / sums, value.repeat(2, axis=1))
    return out, maxima.repeat(8, axis=-1), sums.repeat(8, axis=-1)


def _inputs() -> list[Array]:
    return [known_values(shape, seed) for seed, shape in enumerate(_SHAPES)]


def _incoming() -> Array:
    return known_values((_BATCH, _HEADS, _ROWS, 1), seed=9)


def _setting_of(a: Arguments) -> _Setting:
    return next(
        each
        for each in _SETTINGS
        if (each.layout, each.sparse_mode) == (a.inputLayout, a.sparseMode)
    )


def _reference(a: Arguments) -> Expected:
    setting = _setting_of(a)
    out, maxima, sums = _attend(setting, _visible(setting), *_inputs())
    return {
        "attentionOutOut": cancelling(_in_layout(out, setting.layout)),
        "softmaxMaxOut": cancelling(maxima),
        "softmaxSumOut": cancelling(sums),
    }


def _gradients(a: Arguments) -> Expected:
    setting, inputs = _setting_of(a), _inputs()
    visible = _visible(setting)

    def varying(position: int, value: Array) -> Array:
        point = [*inputs[:position], value, *inputs[position + 1 :]]
        return _attend(setting, visible, *point)[0]

    return {
        name: cancelling(
            _in_layout(
                gradient(partial(varying, position), inputs[position], _incoming()), setting.layout
            )
        )
        for position, name in enumerate(["dqOut", "dkOut", "dvOut"])
    }


def _case(op: str, setting: _Setting) -> Case:
    def given(values: Array) -> TensorCase:
        return tensor_of(_in_layout(values, setting.layout), setting.dtype)

    def blank(values: Array) -> TensorCase:
        return tensor(_in_layout(values, setting.layout).shape, setting.dtype)

    query, key, value = _inputs()
    out, maxima, sums = _attend(setting, _visible(setting), query, key, value)
    mask = ~np.tri(2048, dtype=np.bool_) if setting.sparse_mode else ~_visible(setting)
    known = {
        "query": given(query),
        "key": given(key),
        "keyIn": given(key),
        "value": given(value),
        "dropMaskOptional": tensor_of(_DROP_MASK, "uint8") if setting.keep_prob < 1 else None,
        "attenMaskOptional": tensor_of(mask, "bool") if setting.sees else None,
        "scaleValue": _SCALE,
        "keepProb": setting.keep_prob,
        "preTokens": setting.band[0],
        "nextTokens": setting.band[1],
        "headNum": _HEADS,
        "inputLayout": setting.layout,
        "innerPrecise": 2,
        "sparseMode": setting.sparse_mode,
        "outDtype": 0,
        "pseType": 1,
        "seed": 0,
        "offset": 0,
        "softmaxOutLayout": "",
        "softmaxInLayout": "",
        "softmaxMaxOut": tensor(maxima.shape),
        "softmaxSumOut": tensor(sums.shape),
        "attentionOutOut": blank(out),
        "dy": given(_incoming()),
        "softmaxMaxOptional": tensor_of(maxima),
        "softmaxSumOptional": tensor_of(sums),
        "attentionInOptional": given(out),
        "dqOut": blank(query),
        "dkOut": blank(key),
        "dvOut": blank(value),
    }
    return valid(setting.why, **{name: known.get(name) for name in parameter_names(op)})


def _cases(op: str, chip: Chip) -> Iterator[Case]:
    case = _case(op, _Setting("plain"))
    if op.endswith("V4") and not chip.is_950:
        yield absent(case)
        return
    yield from (_case(op, setting) for setting in _SETTINGS)
    yield changed(case, INVALID, "an unknown layout", inputLayout="NBSD")
    yield changed(case, INVALID, "no heads", headNum=0)
    yield changed(case, INVALID, "values wider than keys", value=tensor((_BATCH, 2, _COLUMNS, 4)))
    yield changed(case, TILING, "headNum that is not the query's", headNum=2)
    yield changed(case, TILING, "keepProb of zero", keepProb=0.0)
    small = tensor((_ROWS, _COLUMNS), "bool")
    yield changed(
        case, TILING, "a causal mode with a plain mask", sparseMode=2, attenMaskOptional=small
    )
    yield from usual_faults(
        case, "query", "dqOut" if "Grad" in op else "attentionOutOut", shape=TILING
    )


for _version in ("", "V4"):
    for _op, _expected in (
        (f"aclnnFlashAttentionScore{_version}", _reference),
        (f"aclnnFlashAttentionScoreGrad{_version}", _gradients),
    ):
        samples(_op, _expected)(partial(_cases, _op))
