"""The narrow number formats: rounding float32 into them, and reading them back."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.numerics import cast
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.storage import packed

# As the dtype of a quantised tensor, int32 stands for eight int4 values.
WHOLE_CODES = (dt.INT8, dt.INT4, dt.INT32)
TARGETS = PerChip(WHOLE_CODES, (*WHOLE_CODES, *dt.FLOAT8S))

LARGEST = {
    dt.INT4: 7,
    dt.INT8: 127,
    dt.FLOAT4_E2M1: 6,
    dt.FLOAT4_E1M2: 1.75,
    dt.FLOAT8_E4M3FN: 448,
    dt.FLOAT8_E5M2: 57344,
    dt.HIFLOAT8: 32768,
}
_INTEGER_RANGES = {
    dt.INT4: (-8, 7),
    dt.INT8: (-128, 127),
    dt.UINT8: (0, 255),
    dt.INT32: (-(2**31), 2**31 - 1),
}
ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "round": np.rint,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
}


def element_dtype(dtype: DType) -> DType:
    return dt.INT4 if dtype is dt.INT32 else dtype


def quantized(source: TensorArg, dtype: DType) -> Output:
    """The tensor that holds a source's codes."""
    if dtype is not dt.INT32:
        return Output(source.shape, dtype)
    if not source.rank or source.shape[-1] % 8:
        raise Refusal(
            f"{source.name} is {source.shape}; int32 holds eight int4 values, so its last axis "
            "must be a multiple of 8"
        )
    return Output((*source.shape[:-1], source.shape[-1] // 8), dtype)


def check_output(source: TensorArg, out: TensorArg | None, status: int = checks.INVALID) -> None:
    if out is not None:
        checks.require_shape(quantized(source, out.dtype).shape, out, status=status)
        if out.dtype.bits == 4 and (not source.rank or source.shape[-1] % 2):
            message = f"{source.name} is {source.shape}; for {out.dtype} its last axis must be even"
            raise Refusal(message, status)


def rounding_for(dtype: DType, mode: str | None, *others: str, status: int = checks.TILING) -> str:
    """The newer operators' roundMode, in `encode`'s words. Only 4-bit floats have a choice."""
    if (mode, dtype) == ("hybrid", dt.HIFLOAT8):
        raise not_emulated('the roundMode "hybrid"')
    modes = (
        ("round",)
        if dtype is dt.HIFLOAT8
        else ("rint", *others)
        if dtype in dt.FLOAT4S
        else ("rint",)
    )
    message = f"roundMode is {mode!r}; for {dtype} it must be {checks.one_of(modes)}"
    checks.require((mode or "rint") in modes, message, status)
    return {"rint": "round", "round": "away"}.get(mode or "rint", str(mode))


def require_dst_type(code: int, y: TensorArg, status: int = checks.INVALID) -> None:
    message = (
        f"dstType is {code} and {y.name} is {y.dtype}; it must be that dtype's code, {y.dtype.code}"
    )
    checks.require(code == y.dtype.code, message, status)


def encode_for(out: TensorArg, values: Array, rounding: str = "round") -> Array:
    """`encode`, where int32 stands for eight int4 values."""
    if out.dtype is dt.INT32:
        return np.ascontiguousarray(packed(encode(values, dt.INT4, rounding))).view(np.int32)
    return encode(values, out.dtype, rounding)


def encode(values: Array, dtype: DType, rounding: str = "round") -> Array:
    """Float32 values in a narrow dtype, 4-bit ones as int8. They saturate, and NaN gives 0."""
    if dtype in _INTEGER_RANGES:
        whole = ROUNDINGS[rounding](values.astype(np.float64) if dtype is dt.INT32 else values)
        whole = _saturated(whole, *_INTEGER_RANGES[dtype])
        return whole.astype(np.int8 if dtype is dt.INT4 else dtype.numpy)
    values = _saturated(values, -LARGEST[dtype], LARGEST[dtype])
    if dtype in dt.OCP_FLOAT8S:
        return values.astype(dtype.numpy)
    if dtype is dt.HIFLOAT8:
        bits = _nearest_code(np.abs(values), dtype, "away")
        return np.where((values < 0) & (bits > 0), bits | np.uint8(128), bits).view(dtype.numpy)
    magnitudes = np.abs(values)
    if rounding in ("floor", "ceil"):
        down, up = (_nearest_code(magnitudes, dtype, way) for way in ("down", "up"))
        bits = np.where((values < 0) == (rounding == "floor"), up, down)
    else:
        bits = _nearest_code(
            magnitudes, dtype, {"round": "even", "trunc": "down"}.get(rounding, rounding)
        )
    return np.where(np.signbit(values), bits | np.uint8(8), bits).view(np.int8)


def _saturated(values: Array, low: float, high: float) -> Array:
    clipped = np.asarray(np.clip(values, low, high))
    if clipped.size and np.isnan(clipped.max()):
        clipped[np.isnan(clipped)] = 0
    return clipped


def _nearest_code(magnitudes: Array, dtype: DType, way: str) -> Array:
    """`way` is "down" or "up", or where a tie goes: "away" from zero or to the "even" code."""
    table = _table(dtype)[: 2 ** (dtype.bits - 1)]
    order = np.argsort(table).astype(np.uint8)[: np.isfinite(table).sum()]
    steps = table[order]
    middles = (steps[1:] + steps[:-1]) / 2
    if way in ("down", "up"):
        bounds = steps[1:] if way == "down" else steps[:-1]
        return np.asarray(
            order[np.searchsorted(bounds, magnitudes, "right" if way == "down" else "left")]
        )
    places = np.searchsorted(middles, magnitudes, "right")
    if way == "even":
        places = np.where(places % 2, np.searchsorted(middles, magnitudes, "left"), places)
    return np.asarray(order[places])


def decode(array: Array, dtype: DType) -> Array:
    """The float32 values of a tensor that a kernel got."""
    if dtype.is_floating and dtype.bits <= 8:
        return np.asarray(_table(dtype)[array.view(np.uint8)])
    return cast(array, dt.FLOAT32)


@functools.cache
def _table(dtype: DType) -> Array:
    """The value of each byte."""
    codes = np.arange(256, dtype=np.uint8)
    if dtype is dt.HIFLOAT8:
        halves = np.array(list(map(_hifloat8, range(128))), np.float32)
        return np.concatenate([halves, [np.nan], -halves[1:]], dtype=np.float32)
    if dtype is dt.FLOAT8_E8M0:
        return np.append(2.0 ** np.arange(-127, 128), np.nan).astype(np.float32)
    if dtype in dt.FLOAT4S:
        steps = [0, 0.5, 1, 1.5, 2, 3, 4, 6] if dtype is dt.FLOAT4_E2M1 else np.arange(8) / 4
        return np.tile(np.concatenate([steps, np.negative(steps, dtype=float)]), 16).astype(
            np.float32
        )
    return codes.view(dtype.numpy).astype(np.float32)


def _hifloat8(code: int) -> float:
    """A prefix gives the exponent's width. The exponent is a sign and a magnitude without its 1."""
    if code < 8:
        return 2.0 ** (code - 23) if code else 0.0
    if code == 0x6F:
        return math.inf
    exponent_bits = next(
        n for n, first in ((4, 96), (3, 64), (2, 32), (1, 16), (0, 8)) if code >= first
    )
    mantissa_bits = min(5 - exponent_bits, 3)
    mantissa, exponent = code % 2**mantissa_bits, 0
    if exponent_bits:
        half = 2 ** (exponent_bits - 1)
        field = (code >> mantissa_bits) % (2 * half)
        exponent = -field if field >= half else field + half
    return float(2.0**exponent * (1 + mantissa / 2**mantissa_bits))
