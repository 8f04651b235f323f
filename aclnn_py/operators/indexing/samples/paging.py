"""Paged caches of keys and values."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    absent,
    accepted,
    changed,
    faulty,
    in_phase_two,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected

_SLOTS = tensor_of([5, -1, 0, 3], "int32")
_UNCOMPRESSED = dict.fromkeys(
    ("compressLensOptional", "compressSeqOffsetOptional", "seqLensOptional")
)


def _dtypes(chip: Chip) -> tuple[DType, ...]:
    more = (dt.FLOAT32, dt.UINT8, dt.INT16, dt.UINT16, dt.INT32, dt.UINT32)
    eight_bits = dt.FLOAT8S
    return (*dt.HALVES, dt.INT8, *((*more, *eight_bits) if chip.is_950 else ()))


def _token(cache: Array, block: int, place: int, mode: str) -> Array:
    return np.asarray(cache[block, :, place] if mode == "PA_NZ" else cache[block, place])


def _written(tokens: Array, cache: Array, slots: Array, mode: str) -> Exact:
    cache = cache.copy()
    for number, slot in enumerate(slots if cache.ndim else ()):
        if slot >= 0:
            block, place = divmod(slot, cache.shape[2 if mode == "PA_NZ" else 1])
            target = _token(cache, block, place, mode)
            target[...] = tokens[number].reshape(target.shape)
    return Exact(cache)


def _both_written(call: Arguments) -> Expected:
    return {
        f"{name}CacheRef": _written(
            call[name], call[f"{name}CacheRef"], call.slotMapping, call.cacheModeOptional
        )
        for name in ("key", "value")
    }


@samples("aclnnScatterPaKvCache", _both_written)
@in_phase_two
def scatter_pa_kv_cache(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float16") -> Case:
        return valid(
            key=tensor((4, 2, 16), dtype),
            keyCacheRef=tensor((2, 3, 2, 16), dtype),
            slotMapping=_SLOTS,
            value=tensor((4, 2, 8), dtype),
            valueCacheRef=tensor((2, 3, 2, 8), dtype),
            **_UNCOMPRESSED,
            cacheModeOptional="Norm",
            scatterModeOptional="None",
            stridesOptional=[1, 1],
            offsetsOptional=[0, 0],
        )

    base = make()
    yield from (accepted(make(dtype), dtype.name) for dtype in _dtypes(chip))
    nz = reshaped(base, 0, keyCacheRef=(2, 2, 3, 16), valueCacheRef=(2, 1, 3, 16))
    yield accepted(nz, "in pieces", cacheModeOptional="PA_NZ")
    yield accepted(base, "all are padding", slotMapping=tensor_of([-1] * 4, "int64"))
    yield reshaped(base, 0, "keys alone", value=(), valueCacheRef=())
    yield from nulls(base, "key", "keyCacheRef", "slotMapping", "value", "valueCacheRef")
    yield changed(make("float64" if chip.is_950 else "float32"), LATE, "too wide a dtype")
    yield retyped(base, LATE, "the cache's dtype", valueCacheRef="bfloat16")
    yield retyped(base, LATE, "float slots", slotMapping="float32")
    yield refused(base, "an unknown mode", cacheModeOptional="BSH")
    yield changed(base, LATE, "PA_NZ for a plain cache", cacheModeOptional="PA_NZ")
    yield reshaped(base, LATE, "no axis of heads", key=(4, 32))
    yield reshaped(base, LATE, "a cache of rank 3", keyCacheRef=(2, 3, 32))
    yield reshaped(base, LATE, "other blocks", valueCacheRef=(3, 2, 2, 8))
    yield reshaped(base, LATE, "too few slots", slotMapping=(3,))
    yield reshaped(
        base, LATE, "more tokens than slots", keyCacheRef=(1, 3, 2, 16), valueCacheRef=(1, 3, 2, 8)
    )
    yield unemulated(base, "Alibi", scatterModeOptional="Alibi")
    yield faulty(base, "a slot past the cache", slotMapping=tensor_of([0, 1, 2, 6], "int32"))


@samples(
    "aclnnScatterPaCache",
    lambda a: {"keyCacheRef": _written(a.key, a.keyCacheRef, a.slotMapping, a.cacheMode)},
)
def scatter_pa_cache(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float16") -> Case:
        key, cache = tensor((4, 2, 3), dtype), tensor((2, 3, 2, 3), dtype)
        return valid(
            key=key, keyCacheRef=cache, slotMapping=_SLOTS, **_UNCOMPRESSED, cacheMode="Norm"
        )

    if not chip.is_950:
        yield absent(make())
        return
    yield from (accepted(make(dtype), dtype.name) for dtype in _dtypes(chip))
    yield from nulls(make(), "key", "keyCacheRef", "slotMapping")
    yield unemulated(make(), "compressed", compressLensOptional=tensor(4, "int32"))


def _read_back(call: Arguments) -> Expected:
    lengths = np.diff(call.seqLens) if call.isSeqLensCumsum else call.seqLens
    skipped = [0] * len(lengths) if call.seqOffsetOptional is None else call.seqOffsetOptional
    expected = {}
    for name in ("key", "value"):
        cache, out = call[f"{name}Cache"], call[f"{name}Ref"].copy()
        size, rows = cache.shape[2 if call.cacheMode == "PA_NZ" else 1], []
        for table, length, skip in zip(call.blockTables, lengths, skipped, strict=True):
            for token in range(length):
                block = table[skip // size + token // size]
                found = _token(cache, block, token % size, call.cacheMode).reshape(out.shape[1:])
                rows.append(found if block >= 0 else np.zeros_like(found))
        out[: len(rows)] = rows[: len(out)]
        expected[f"{name}Ref"] = Exact(out)
    return expected


@samples("aclnnGatherPaKvCache", _read_back)
def gather_pa_kv_cache(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float16") -> Case:
        return valid(
            keyCache=tensor((4, 2, 2, 16), dtype),
            valueCache=tensor((4, 2, 2, 8), dtype),
            blockTables=tensor_of([[3, 1, 0], [2, 0, 1]], "int32"),
            seqLens=tensor_of([3, 2], "int32"),
            keyRef=tensor((5, 2, 16), dtype),
            valueRef=tensor((5, 2, 8), dtype),
            seqOffsetOptional=None,
            cacheMode="Norm",
            isSeqLensCumsum=False,
        )

    base, holed = make(), tensor_of([[3, -1, 0], [2, 0, 1]], "int32")
    yield from sweep(make, _dtypes(chip))
    yield accepted(base, "ends", seqLens=tensor_of([0, 1, 4], "int32"), isSeqLensCumsum=True)
    yield accepted(base, "offsets", seqOffsetOptional=tensor_of([2, 4], "int32"))
    yield accepted(base, "more than fits", seqLens=tensor_of([4, 4], "int32"))
    nz = reshaped(base, 0, valueCache=(4, 1, 2, 16), keyRef=(5, 32), valueRef=(5, 16))
    yield accepted(nz, "in pieces", cacheMode="PA_NZ")
    yield (accepted if chip.is_950 else faulty)(base, "a missing block", blockTables=holed)
    yield (accepted if chip.is_950 else refused)(base, "int64", seqLens=tensor_of([3, 2], "int64"))
    yield from nulls(base, "keyCache", "blockTables", "seqLens", "valueRef")
    yield reshaped(base, INVALID, "one table", blockTables=(3,))
    yield refused(base, "no first end", isSeqLensCumsum=True)
    yield refused(base, "too few offsets", seqOffsetOptional=tensor_of([0], "int32"))
    yield reshaped(base, INVALID, "no axis of heads", keyRef=(5, 32))
    yield reshaped(base, INVALID, "fewer values than keys", valueRef=(4, 2, 8))
