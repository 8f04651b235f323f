"""Casts between the base formats and FRACTAL_NZ, in which the matrix unit reads its weights."""

from __future__ import annotations

import math

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.formats import Format, nz_shape, nz_width
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import tiled, untiled, viewed

_ON_BOTH = (*dt.FLOATS, dt.INT8, dt.UINT8, dt.INT32)
_DTYPES = PerChip((*_ON_BOTH, dt.UINT32), (*_ON_BOTH, dt.FLOAT8_E4M3FN, dt.HIFLOAT8))
ROW_MAJOR = (Format.ND, Format.NCL, Format.NCHW, Format.NCDHW)


def _other_format(chip: Chip, source: TensorArg) -> Output:
    """A tensor in FRACTAL_NZ goes to ND, and any other to FRACTAL_NZ."""
    if source.format.is_private:
        return Output(source.shape, source.dtype, Format.ND)
    checks.require_rank(range(2, 7), source)
    storage = nz_shape(source.shape, nz_width(Format.FRACTAL_NZ, source.dtype.bits))
    return Output(source.shape, source.dtype, Format.FRACTAL_NZ, storage_shape=storage)


@operator(
    "aclnnNpuFormatCast",
    _other_format,
    dtypes=_DTYPES,
    checks="main",
    note="no private format but FRACTAL_NZ; no 4-bit floats",
)
def npu_format_cast(chip: Chip, source: TensorArg, target: TensorArg) -> Launch:
    check_dtype(chip, source, target)
    for tensor in (source, target):
        message = f"{tensor.name} has strides {tensor.strides}; it must be contiguous"
        checks.require(tensor.is_contiguous, message)
    tiles, plain = (source, target) if source.format.is_private else (target, source)
    if tiles.format.is_private and not tiles.format.is_nz:
        raise not_emulated(f"the private format {tiles.format}")
    if not tiles.format.is_nz or plain.format not in ROW_MAJOR:
        raise Refusal(
            f"srcTensor has format {source.format} and dstTensor {target.format}; one must be "
            "FRACTAL_NZ and the other ND"
        )
    if chip.is_950:
        _check_on_950(source, tiles, plain)
    elif tiles.format is not Format.FRACTAL_NZ:
        raise Refusal(f"{tiles.name} has format {tiles.format}, which only the 950 has")
    checks.require_same_dtype(source, target, status=checks.LATE)
    return conversion(
        source, target, checks.INVALID if chip.is_950 and tiles is source else checks.LATE
    )


def check_dtype(chip: Chip, source: TensorArg, target: TensorArg | None = None) -> None:
    if chip.is_950 and source.dtype in dt.FLOAT4S:
        raise not_emulated(f"a format cast of {source.dtype}")
    checks.require_dtype(dtypes_on(chip, _DTYPES), source, target)


def _check_on_950(source: TensorArg, tiles: TensorArg, plain: TensorArg) -> None:
    checks.require_rank(range(2, 7), plain)
    if tiles is not source:
        if source.dtype.bits > 8:
            checks.require_format(ROW_MAJOR[:2], source)
        return
    width = nz_width(tiles.format, tiles.dtype.bits)
    if tiles.storage_shape[-1:] != (width,) or tiles.storage_is_empty or tiles.dtype is dt.HIFLOAT8:
        raise Refusal(
            f"srcTensor is {tiles.dtype}, stored as {tiles.storage_shape}; the 950 casts "
            f"{tiles.format} back only from tiles of {width} columns, and never hifloat8"
        )


def conversion(source: TensorArg, target: TensorArg, status: int = checks.INVALID) -> Launch:
    """Into or out of tiles, as wide as their storage says. The other tensor gives the shape."""
    tiles, plain = (source, target) if source.format.is_private else (target, source)
    stored = tiles.storage_shape
    width = max((*stored[-1:], 1))
    wanted = nz_shape(plain.shape, width) if plain.rank >= 2 else None
    if wanted is None or wanted[-4:] != stored[-4:] or math.prod(wanted) != math.prod(stored):
        raise Refusal(
            f"{tiles.name} is stored as {stored} and {plain.name} is {plain.shape}; the storage "
            "must be (..., columns / C0, rows / 16, 16, C0), rounded up",
            status,
        )
    if plain.is_empty:
        return NOTHING
    if tiles is source:
        return Launch(lambda x: untiled(x, *plain.shape[-2:]), [viewed(tiles, wanted)], [plain])
    return Launch(lambda x: tiled(x, width), [plain], [viewed(tiles, wanted)])
