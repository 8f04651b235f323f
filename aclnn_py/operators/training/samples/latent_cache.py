"""The cache update of multi-head latent attention, a token at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    changed,
    faulty,
    nulls,
    reshaped,
    retyped,
    shape_of,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds, cancelling
from aclnn_py.operators.training.samples.rotary import embedded


def _stored(call: Arguments, cache: Array, values: Array, run: int) -> Array:
    mode, cache, size = call.cacheModeOptional or "Norm", cache.astype(float), cache.shape[1]
    index = call.index.reshape(len(values), -1)
    for batch, token in np.ndindex(len(values), values.shape[2]):
        slot, row = index[batch, token // size if "BLK" in mode else token], values[batch, :, token]
        page, place = slot // size, (token if "BLK" in mode else slot) % size
        if slot < 0:
            continue
        if mode == "Norm":
            cache[batch, :, slot] = row
        elif "NZ" in mode:
            tiles = cache[page].reshape(-1, size, run).copy()
            tiles[:, place] = row.reshape(-1, run)
            cache[page] = tiles.reshape(cache[page].shape)
        else:
            cache[page, place] = row
    return cache


def _update(call: Arguments) -> Expected:
    given, size = getattr(call, "vOptional", None), call.gamma.size
    latent = call.kv[..., :size]
    latent = latent * call.gamma / np.sqrt((latent**2).mean(-1, keepdims=True) + call.epsilon)
    key, value = (call.kv[..., size:], latent) if given is None else (latent, given)
    key = embedded(key, call.cos, call.sin, 3)
    expected: dict[str, Any] = {}
    for name, cache, values in [("kRope", "kCacheRef", key), ("cKv", "ckvCacheRef", value)]:
        if call.isOutputKv:
            expected[f"{name}Out"] = cancelling(values, 2)
        scale, offset = call[f"{name}ScaleOptional"], call[f"{name}OffsetOptional"]
        if scale is None:
            expected[cache] = cancelling(_stored(call, call[cache], values, 16), 2)
            continue
        exact = values * scale[..., None, :] + (0 if offset is None else offset[..., None, :])
        expected[cache] = _nearest(_stored(call, call[cache], exact.clip(-128, 127), 32))
    return expected


def _nearest(exact: Array) -> Holds:
    return Holds("the nearest integers", lambda codes: np.all(abs(codes - exact) < 0.501))


def _make(dtype: DType = dt.FLOAT16, mode: str = "PA", heads: int = 0, rotary: int = 64) -> Case:
    """With `heads`, v is given."""
    outer, widths = (2, heads or 1, 3), (192, 128) if heads else (rotary, 512)
    pages = (2, heads or 1, 5) if mode == "Norm" else (2, 32, heads or 1)
    slots = (
        [[4, -1, 0], [4, 1, 2]]
        if mode == "Norm"
        else [32, -1]
        if "BLK" in mode
        else [63, 5, -1, 0, 33, 7]
    )
    table = tensor((*outer, rotary), dtype)
    codings = ("kRopeScale", "cKvScale", "kRopeOffset", "cKvOffset")
    return valid(
        mode,
        kv=tensor((*outer, 192 if heads else 512 + rotary), dtype),
        gamma=tensor(192 if heads else 512, dtype),
        cos=table,
        sin=table,
        index=tensor_of(slots, "int64"),
        kCacheRef=tensor((*pages, widths[0]), dtype),
        ckvCacheRef=tensor((*pages, widths[1]), dtype),
        **{f"{name}Optional": None for name in codings},
        vOptional=tensor((*outer, 128), dtype) if heads else None,
        epsilon=1e-5,
        cacheModeOptional=mode,
        isOutputKv=True,
        kRopeOut=tensor((*outer, widths[0]), dtype),
        cKvOut=tensor((*outer, widths[1]), dtype),
    )


def _quantized(case: Case, status: int = 0) -> Case:
    """The values' cache alone."""
    _, heads, _, width = shape_of(case.args["cKvOut"])
    scale = tensor((heads, width), between=(10, 60))
    narrow = retyped(case, status, ckvCacheRef="int8")
    return changed(narrow, status, f"{case.why} in int8", cKvScaleOptional=scale)


def _latent_cases(chip: Chip) -> Iterator[Case]:
    usual = _make()
    yield from sweep(_make, dt.HALVES)
    for mode in ("Norm", "PA_NZ", "PA_BLK_BNSD", "PA_BLK_NZ"):
        yield _make(mode=mode)
        yield _quantized(_make(mode=mode), TILING if mode == "Norm" and not chip.is_950 else 0)
    yield accepted(usual, "no results", isOutputKv=False)
    yield reshaped(usual, 0, "one position", cos=(2, 1, 1, 64), sin=(2, 1, 1, 64))
    yield accepted(_quantized(usual), "an offset", cKvOffsetOptional=tensor(512))
    yield changed(_make(rotary=32), 0 if chip.is_950 else TILING, "another rotary size")
    yield faulty(usual, "past the cache", index=tensor_of([64, 0, 1, 2, 3, 4], "int64"))
    yield from nulls(usual, "kv", "index")
    for name, dtype in [("gamma", "float32"), ("index", "int32"), ("kCacheRef", "int8")]:
        yield retyped(usual, INVALID, f"{name} is {dtype}", **{name: dtype})
    yield retyped(_quantized(usual), INVALID, "a narrow scale", cKvScaleOptional="float16")
    yield reshaped(_quantized(usual), TILING, "a short scale", cKvScaleOptional=(64,))
    yield changed(usual, TILING, "an offset alone", cKvOffsetOptional=tensor(512))
    yield changed(usual, TILING, "an unknown mode", cacheModeOptional="Ring")
    yield changed(usual, TILING, "pages as a Norm cache", cacheModeOptional=None)
    yield reshaped(usual, TILING, "one table for the batch", cos=(1, 1, 3, 64), sin=(1, 1, 3, 64))
    for name, shape in [
        ("kv", (6, 576)),
        ("sin", (2, 1, 1, 64)),
        ("gamma", (64,)),
        ("index", (2, 3)),
        ("kRopeOut", (2, 1, 3, 32)),
        ("kCacheRef", (64, 64)),
        ("kCacheRef", (2, 32, 1, 32)),
        ("kCacheRef", (8, 8, 1, 64)),
        ("kCacheRef", (4, 16, 1, 64)),
    ]:
        yield reshaped(usual, TILING, f"{name} is {shape}", **{name: shape})


@samples("aclnnKvRmsNormRopeCache", _update)
def update(chip: Chip) -> Iterator[Case]:
    for case in _latent_cases(chip):
        yield replace(
            case, args={name: each for name, each in case.args.items() if name != "vOptional"}
        )


@samples("aclnnKvRmsNormRopeCacheV2", _update)
def update_v2(chip: Chip) -> Iterator[Case]:
    yield _make(dt.BFLOAT16)
    for mode, heads in [("Norm", 2), ("PA_BNSD", 4), ("PA_NZ", 1)]:
        yield _make(mode=mode, heads=heads)
        yield _quantized(_make(mode=mode, heads=heads), TILING if chip.is_950 else 0)
    yield changed(_make(heads=3), TILING, "three heads")
    yield unemulated(_make(mode="PA_NZ", heads=2), "NZ with two heads")
