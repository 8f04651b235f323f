"""Samples of the casts to and from FRACTAL_NZ."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    changed,
    dense,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz, place_in_tiles, values_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected


def _cast(args: Arguments) -> Expected:
    if args.spec_of("srcTensor").format.is_nz:
        return {"dstTensor": Exact(values_of(args, "srcTensor"))}
    tiles = np.zeros_like(args.dstTensor)
    tiles[(..., *place_in_tiles(args.srcTensor.shape, tiles.shape[-1]))] = args.srcTensor
    return {"dstTensor": Exact(tiles)}


def _to_nz(shape: Shape, dtype: DTypeLike = "float16", width: int = 0) -> Case:
    target = in_nz(shape, dtype, width=width)
    return valid(f"{shape} to NZ", srcTensor=dense(tensor(shape, dtype, "ND")), dstTensor=target)


def _back(case: Case, status: int = 0) -> Case:
    source, target = case.args.values()
    return changed(case, status, f"{case.why} and back", srcTensor=target, dstTensor=source)


@samples("aclnnNpuFormatCast", _cast)
def npu_format_cast(chip: Chip) -> Iterator[Case]:
    more = (dt.FLOAT8_E4M3FN, dt.HIFLOAT8) if chip.is_950 else (dt.UINT32,)
    taken = (*dt.FLOATS, dt.INT8, dt.UINT8, dt.INT32, *more)
    yield from sweep(lambda dtype: _to_nz((20, 40), dtype), taken)
    for dtype in taken:
        yield _back(_to_nz((20, 40), dtype), INVALID if dtype is dt.HIFLOAT8 else 0)
    for shape in ((16, 16), (3, 1), (2, 3, 17, 33)):
        yield _to_nz(shape)
        yield _back(_to_nz(shape))
    wide = _to_nz((20, 40), "float32", 16)
    yield wide
    yield _back(wide, INVALID if chip.is_950 else 0)
    base = _to_nz((20, 40))
    yield from nulls(base, "dstTensor")
    yield refused(base, "a transposed view", srcTensor=tensor((20, 40), "float16", strides=(1, 20)))
    yield refused(base, "no private format", dstTensor=tensor((20, 40), "float16"))
    yield changed(base, LATE, "too few tiles", dstTensor=in_nz((16, 40), "float16"))
    yield retyped(base, LATE, "dtypes differ", srcTensor="bfloat16")
    yield relabelled(_to_nz((1, 2, 3, 4)), NOT_EMULATED, dstTensor="NC1HWC0")
    yield reshaped(base, INVALID if chip.is_950 else LATE, "a vector", srcTensor=(40,))
    if chip.is_950:
        yield unemulated(_to_nz((16, 64), "float4_e2m1"), "4-bit floats")
        yield relabelled(_to_nz((1, 2, 3, 4)), srcTensor="NCHW")
    else:
        yield relabelled(base, dstTensor="FRACTAL_NZ_C0_16")
