"""Quantisation with a scale for each block: any float32, or a power of two in the MX formats."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import with_length
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.multiplying import spread

MX_RESULTS = (*dt.OCP_FLOAT8S, *dt.FLOAT4S)
_MX_INPUTS = PerChip((), dt.FLOATS)
_MX_DEFAULTS = {"axis": -1, "dstType": dt.FLOAT4_E2M1.code, "blocksize": 32, "scaleAlg": 0}
_MX_NOTE = "no scaleAlg 2"
_BLOCK_DEFAULTS = {"minScale": 0.0, "dstType": dt.INT8.code, "rowBlockSize": 1, "colBlockSize": 128}
_BLOCK_RESULTS = PerChip([dt.INT8], (dt.INT8, *dt.FLOAT8S))
_BIAS = 127


def _peaks(values: Array, axis: int, size: int) -> Array:
    return np.maximum.reduceat(values, np.arange(0, values.shape[axis], size), axis)


def mx_rule(
    chip: Chip, x: TensorArg, axis: int, rounding: str | None, code: int, size: int, *others: Any
) -> tuple[Output, Output]:
    """The scales along the axis lie in pairs, on a last axis of their own."""
    checks.require_rank(range(1, checks.MAX_RANK), x, status=TILING)
    axis = checks.axis_of(x, axis, "axis")
    pairs = with_length(x.shape, axis, -(-x.shape[axis] // (2 * max(size, 1))))
    return Output(x.shape, dt.dtype_from_code(code)), Output((*pairs, 2), dt.FLOAT8_E8M0)


def to_mx(
    values: Array,
    dtype: DType,
    rounding: str,
    algorithm: int,
    axis: int,
    size: int,
    least_peak: float = 0,
) -> tuple[Array, Array]:
    """The codes and the paired scales. `axis` is not negative."""
    lanes = np.moveaxis(values, axis, -1)
    peaks = np.maximum(_peaks(np.abs(lanes), -1, size), np.float32(least_peak))
    *others, count = peaks.shape
    powers = np.zeros((*others, count + count % 2), np.uint8)
    powers[..., :count] = _biased_exponents(peaks, dtype, rounds_up=algorithm == 1)
    scales = codes.decode(powers, dt.FLOAT8_E8M0).take(np.arange(lanes.shape[-1]) // size, -1)
    paired = powers.reshape(*others, -1, 2).view(dt.FLOAT8_E8M0.numpy)
    quantized = codes.encode(np.moveaxis(lanes / scales, -1, axis), dtype, rounding)
    return quantized, np.moveaxis(paired, -2, axis)


def _declare_mx(name: str, **defaults: float) -> None:
    @operator(
        name,
        mx_rule,
        out=2,
        dtypes=_MX_INPUTS,
        checks="page",
        note=_MX_NOTE,
        defaults={**_MX_DEFAULTS, **defaults},
    )
    def plan(
        chip: Chip,
        x: TensorArg,
        axis: int,
        rounding: str | None,
        code: int,
        size: int,
        algorithm: int,
        *rest: Any,
    ) -> Launch:
        *options, y, scale = rest
        largest, least_peak, *_ = *options, 0, 0
        checks.require_dtype(dtypes_on(chip, _MX_INPUTS), x)
        checks.require_dtype(MX_RESULTS, y)
        codes.require_dst_type(code, y, TILING)
        _check_mx_options(y.dtype, size, algorithm, largest, least_peak)
        checks.require_output(mx_rule(chip, x, axis, rounding, code, size)[1], scale, status=TILING)
        if x.dtype is dt.FLOAT32 and (size != 32 or x.shape[axis] < 32):
            raise Refusal("float32 needs a blocksize of 32, and an axis at least that long", TILING)
        codes.check_output(x, y, TILING)
        mode = codes.rounding_for(y.dtype, rounding, "floor", "round")

        def kernel(values: Array) -> tuple[Array, Array]:
            along = axis % x.rank
            return to_mx(widen(values), y.dtype, mode, algorithm, along, size, least_peak)

        return NOTHING if x.is_empty else decoding(Launch(kernel, [x], [y, scale]))


_declare_mx("aclnnDynamicMxQuant")
_declare_mx("aclnnDynamicMxQuantV2", dstTypeMax=0.0)
_declare_mx("aclnnDynamicMxQuantV3", dstTypeMax=0.0, maxLowBound=0.0)


def check_algorithm(dtype: DType, algorithm: int, status: int = TILING) -> None:
    algorithms = (0,) if dtype.bits == 4 else (0, 1)
    message = f"scaleAlg is {algorithm}; for {dtype} it must be {checks.one_of(algorithms)}"
    checks.require(algorithm in algorithms, message, status)


def _check_mx_options(
    dtype: DType, size: int, algorithm: int, largest: float, least_peak: float
) -> None:
    message = f"blocksize is {size}; it must be a multiple of 32 up to 1024"
    checks.require(size in range(32, 1025, 32), message, TILING)
    if (algorithm, dtype) == (2, dt.FLOAT4_E2M1):
        raise not_emulated("scaleAlg 2")
    check_algorithm(dtype, algorithm)
    is_bounded = least_peak == 0 or (algorithm == 1 and least_peak > 0)
    checks.require(
        is_bounded, f"maxLowBound is {least_peak}; only scaleAlg 1 takes one above 0", TILING
    )
    checks.require(
        largest == 0 or 6 <= largest <= 12,
        f"dstTypeMax is {largest}; it must be 0, or 6 to 12",
        TILING,
    )


def _biased_exponents(peaks: Array, dtype: DType, *, rounds_up: bool) -> Array:
    """Rounded down, the largest elements of a block may saturate."""
    largest = codes.LARGEST[dtype]
    if rounds_up:
        fractions, exponents = np.frexp(peaks / np.float32(largest))
        exponents -= fractions == 0.5
    else:
        exponents = np.frexp(peaks)[1] - math.frexp(largest)[1]
    biased = np.where(peaks == 0, 0, np.clip(exponents + _BIAS, 0, 254))
    return np.where(np.isfinite(peaks), biased, 255)


def _block_rule(
    chip: Chip,
    x: TensorArg,
    least: float,
    rounding: str | None,
    code: int,
    rows: int,
    columns: int,
    *others: Any,
) -> tuple[Output, Output]:
    checks.require_rank((2, 3), x, status=TILING)
    counts = (-(-n // max(size, 1)) for n, size in zip(x.shape[-2:], (rows, columns), strict=True))
    return Output(x.shape, dt.dtype_from_code(code)), Output((*x.shape[:-2], *counts), dt.FLOAT32)


def _declare_blocks(name: str, **defaults: float) -> None:
    @operator(
        name,
        _block_rule,
        out=2,
        dtypes=dt.FLOATS,
        checks="page",
        defaults={**_BLOCK_DEFAULTS, **defaults},
    )
    def plan(
        chip: Chip,
        x: TensorArg,
        least: float,
        rounding: str | None,
        code: int,
        rows: int,
        columns: int,
        *rest: Any,
    ) -> Launch:
        *options, y, scale = rest
        checks.require_dtype(dt.FLOATS, x)
        checks.require_dtype(dtypes_on(chip, _BLOCK_RESULTS), y)
        heights, widths = (
            ((1, 64, 128, 256, 512), (64, 128, 192, 256)) if chip.is_950 else ((1,), (128,))
        )
        if rows not in heights or columns not in widths:
            raise Refusal(
                f"the blocks are {rows} by {columns}; this chip takes {checks.one_of(heights)} "
                f"rows by {checks.one_of(widths)} columns",
                TILING,
            )
        checks.require(least >= 0, f"minScale is {least}; it cannot be negative", TILING)
        codes.rounding_for(y.dtype, rounding)
        for wanted, out in zip(
            _block_rule(chip, x, least, rounding, code, rows, columns), (y, scale), strict=True
        ):
            checks.require_output(wanted, out, status=TILING)
        largest = options[0] if any(options) and y.dtype is dt.HIFLOAT8 else codes.LARGEST[y.dtype]

        def kernel(values: Array) -> tuple[Array, Array]:
            values = widen(values)
            scales = _peaks(_peaks(np.abs(values), -1, columns), -2, rows) / np.float32(largest)
            if least:
                scales = np.minimum(scales, np.float32(1 / least))
            return codes.encode(values / spread(scales, (rows, columns), x.shape), y.dtype), scales

        return NOTHING if x.is_empty else Launch(kernel, [x], [y, scale])


_declare_blocks("aclnnDynamicBlockQuant")
_declare_blocks("aclnnDynamicBlockQuantV2", dstTypeMax=0.0)
