"""The cache update of multi-head latent attention: normalise, rotate, quantise and store."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import cast, store, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ, device_fault, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization.last_axes import mean_of_product
from aclnn_py.operators.normalization.shared import reciprocal_std
from aclnn_py.operators.quantization.codes import encode
from aclnn_py.operators.training.rotation import INTERLEAVE_HALF, rotated

_MODES = ("Norm", "PA", "PA_BNSD", "PA_NZ", "PA_BLK_BNSD", "PA_BLK_NZ")
_CODES = PerChip((dt.INT8,), (dt.INT8, *dt.FLOAT8S))
_DEFAULTS = {"epsilon": 1e-5, "isOutputKv": False}


class _Cache(NamedTuple):
    """One of the two caches. `result` is what goes into it, before it is quantised."""

    tensor: TensorArg
    scale: TensorArg | None
    offset: TensorArg | None
    result: TensorArg

    def check(self, chip: Chip, kv: TensorArg, mode: str) -> None:
        cache, (batch, heads, length, width) = self.tensor, self.result.shape
        checks.require_dtype([dt.FLOAT32], self.scale, self.offset)
        checks.require_dtype(dtypes_on(chip, _CODES) if self.scale else [kv.dtype], cache)
        checks.require(self.scale or not self.offset, "an offset needs its scale", TILING)
        for each in filter(None, (self.scale, self.offset)):
            shapes = [(heads, width), (width,), *([(1,)] if chip.is_950 else [])]
            message = f"{each.name} is {each.shape}; it must be {checks.one_of(shapes)}"
            checks.require(each.shape in shapes, message, TILING)
        checks.require_rank([4], cache, status=TILING)
        if mode == "Norm":
            checks.require_shape(
                (batch, heads, max(cache.shape[2], length), width), cache, status=TILING
            )
            return
        checks.require_shape((*cache.shape[:2], heads, width), cache, status=TILING)
        sizes = (cache.shape[1], width) if "NZ" in mode else cache.shape[1:2]
        message = f"{cache.name} is {cache.shape}; in {mode}, {sizes} must be multiples of 32 bytes"
        checks.require(all(n and not cache.dtype.nbytes(n) % 32 for n in sizes), message, TILING)
        if "NZ" in mode and heads > 1:
            raise not_emulated(f"{mode} with {heads} heads")

    def write(self, mode: str, slots: Array, values: Array, cache: Array) -> None:
        """`slots` is (batch, length), and negative for a token that is not stored."""
        capacity = cache.shape[2] if mode == "Norm" else cache.shape[0] * cache.shape[1]
        if slots.max() >= capacity:
            raise device_fault(f"index reaches slot {slots.max()}, but there are {capacity}")
        batch, token = np.nonzero(slots >= 0)
        rows, kept = values[batch, :, token], slots[batch, token]
        if mode == "Norm":
            cache[batch, :, kept] = rows
            return
        size, width = cache.shape[1], cache.shape[3]
        if "NZ" not in mode:
            cache[kept // size, kept % size] = rows
            return
        # A page holds the first 32 bytes of all its tokens, then their next 32, and so on.
        run, column = 32 // cache.itemsize, np.arange(width)
        place = (column // run * size + kept[:, None] % size) * run + column % run
        cache[kept[:, None] // size, place // width, 0, place % width] = rows[:, 0]

    def encoded(self, values: Array, scale: Array | None, offset: Array | None) -> Array:
        if scale is None:
            return cast(values, self.tensor.dtype)
        shift = 0 if offset is None else offset[..., None, :]
        return encode(values * scale[..., None, :] + shift, self.tensor.dtype)


def _results(
    chip: Chip, kv: TensorArg, gamma: TensorArg, cos: TensorArg, v: TensorArg | None
) -> tuple[Output, ...]:
    widths = (kv.shape[-1:], v.shape[-1:]) if v else (cos.shape[-1:], gamma.shape[-1:])
    return tuple(Output((*kv.shape[:3], *width), kv.dtype) for width in widths)


def _rule(
    chip: Chip, kv: TensorArg, gamma: TensorArg, cos: TensorArg, *others: Any
) -> tuple[Output, ...]:
    return tuple(each.filled_if(others[-1]) for each in _results(chip, kv, gamma, cos, None))


def _rule_v2(
    chip: Chip, kv: TensorArg, gamma: TensorArg, cos: TensorArg, *others: Any
) -> tuple[Output, ...]:
    return _results(chip, kv, gamma, cos, others[-4])


def _check_sizes(
    chip: Chip, kv: TensorArg, gamma: TensorArg, cos: TensorArg, v: TensorArg | None
) -> None:
    checks.require_rank([4], kv, cos, v, status=TILING)
    batch, heads, length, width = kv.shape
    rotary = cos.shape[3]
    checks.require_shape(
        (batch, heads, 1 if cos.shape[2] == 1 else length, rotary), cos, status=TILING
    )
    checks.require_shape((width if v else width - rotary,), gamma, status=TILING)
    if v:
        sizes = f"kv is {kv.shape}, cos is {cos.shape} and v is {v.shape}"
        fits = (
            heads in (1, 2, 4, 8)
            and (width, rotary) == (192, 64)
            and v.shape == (*kv.shape[:3], 128)
        )
        message = f"{sizes}; they need 1, 2, 4 or 8 heads of 192, 64 and 128"
    else:
        fits = heads == 1 and (rotary % 2 == 0 if chip.is_950 else (width, rotary) == (576, 64))
        widths = "an even rotary size" if chip.is_950 else "widths of 576 and 64"
        message = f"kv is {kv.shape} and cos is {cos.shape}; they need one head, and {widths}"
    checks.require(fits and kv.size and gamma.size and rotary, message, TILING)


def _slots(index: Array, mode: str, batch: int, length: int, size: int) -> Array:
    if "BLK" not in mode:
        return index.reshape(batch, length)
    tokens = np.arange(length)
    starts = index.reshape(batch, -1)[:, tokens // size]
    return np.where(starts < 0, -1, starts // size * size + tokens % size)


@operator(
    "aclnnKvRmsNormRopeCacheV2",
    _rule_v2,
    out=2,
    inout="kCacheRef ckvCacheRef",
    dtypes=dt.HALVES,
    checks="page",
    defaults=_DEFAULTS,
    note="no NZ cache of several heads",
)
def update_v2(
    chip: Chip,
    kv: TensorArg,
    gamma: TensorArg,
    cos: TensorArg,
    sin: TensorArg,
    index: TensorArg,
    k_cache: TensorArg,
    v_cache: TensorArg,
    k_scale: TensorArg | None,
    v_scale: TensorArg | None,
    k_offset: TensorArg | None,
    v_offset: TensorArg | None,
    v: TensorArg | None,
    epsilon: float,
    cache_mode: str | None,
    wants_results: bool,
    k_out: TensorArg,
    v_out: TensorArg,
) -> Launch:
    mode = cache_mode or "Norm"
    checks.require_dtype(dt.HALVES, kv)
    checks.require_same_dtype(kv, gamma, cos, sin, v, k_out, v_out)
    checks.require_dtype([dt.INT64], index)
    checks.require(
        mode in _MODES, f"cacheMode is {mode!r}; it must be {checks.one_of(_MODES)}", TILING
    )
    checks.require_same_shape(cos, sin, status=TILING)
    _check_sizes(chip, kv, gamma, cos, v)
    caches = _Cache(k_cache, k_scale, k_offset, k_out), _Cache(v_cache, v_scale, v_offset, v_out)
    for cache, wanted in zip(caches, _results(chip, kv, gamma, cos, v), strict=True):
        checks.require_shape(wanted.shape, cache.result, status=TILING)
        cache.check(chip, kv, mode)
    (batch, _, length, _), size, rotary = kv.shape, k_cache.shape[1], cos.shape[3]
    checks.require_shape((*k_cache.shape[:3], v_cache.shape[3]), v_cache, status=TILING)
    entries = -(-length // size) if "BLK" in mode else length
    checks.require_shape(
        (batch, length) if mode == "Norm" else (batch * entries,), index, status=TILING
    )
    if k_scale or v_scale:
        lacks = bool(v) if chip.is_950 else mode == "Norm" and not v
        form = f"{'with' if v else 'without'} v"
        checks.require(
            not lacks, f"the {chip.family} does not quantise a {mode} cache {form}", TILING
        )
    if (k_offset or v_offset) and not (chip.is_950 or v):
        chip_may_differ("the 910B ignores the offsets unless it is given v")
    if wants_results and mode == "Norm":
        chip_may_differ("by torch_npu's page, isOutputKv has no effect on a Norm cache")

    def normalized(x: Array, weight: Array) -> Array:
        result: Array = x * reciprocal_std(mean_of_product(x, x), epsilon) * weight
        return result

    def kernel(
        inputs: list[Array], given: Array | None, places: Array, codings: list[Any], *written: Any
    ) -> None:
        x, weight, cosines, sines = map(widen, inputs)
        if given is None:
            key, value = x[..., -rotary:].copy(), normalized(x[..., :-rotary], weight)
        else:
            key, value = normalized(x, weight), widen(given)
        key[..., :rotary] = rotated(key[..., :rotary], cosines, sines, INTERLEAVE_HALF)
        slots = _slots(places, mode, batch, length, size)
        for which, (cache, values) in enumerate(zip(caches, (key, value), strict=True)):
            cache.write(mode, slots, cache.encoded(values, *codings[which::2]), written[which])
            if wants_results:
                store(written[2 + which], values)

    reads = [kv, gamma, cos, sin], v, index, [k_scale, v_scale, k_offset, v_offset]
    results = (k_out, v_out) if wants_results else (None, None)
    return Launch(kernel, reads, [k_cache, v_cache, *results], fills_outputs=True)


@operator(
    "aclnnKvRmsNormRopeCache",
    _rule,
    out=2,
    inout="kCacheRef ckvCacheRef",
    dtypes=dt.HALVES,
    checks="page",
    defaults=_DEFAULTS,
)
def update(
    chip: Chip,
    kv: TensorArg,
    gamma: TensorArg,
    cos: TensorArg,
    sin: TensorArg,
    index: TensorArg,
    k_cache: TensorArg,
    v_cache: TensorArg,
    k_scale: TensorArg | None,
    v_scale: TensorArg | None,
    k_offset: TensorArg | None,
    v_offset: TensorArg | None,
    epsilon: float,
    cache_mode: str | None,
    wants_results: bool,
    k_out: TensorArg,
    v_out: TensorArg,
) -> Launch:
    inputs = kv, gamma, cos, sin, index, k_cache, v_cache, k_scale, v_scale, k_offset, v_offset
    return update_v2(chip, *inputs, None, epsilon, cache_mode, wants_results, k_out, v_out)
