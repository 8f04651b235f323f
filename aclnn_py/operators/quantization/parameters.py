"""A scale and an offset in the 64-bit word that the matrix unit's output stage reads."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator

WORDS = (dt.UINT64, dt.INT64)
# A word holds the first 19 bits of a float32 scale, a 9-bit offset and a flag for signed results.
_SCALE_BITS = np.uint32(0xFFFFE000)
_OFFSET_SHIFT = 37
_SIGNED = 1 << 46


def scale_in(words: Array) -> Array:
    return np.asarray(words.astype(np.uint32) & _SCALE_BITS).view(np.float32)


def offset_in(words: Array, given: Array | None) -> Array:
    """CANN's products take an offset tensor too, but read the offset from the words alone."""
    held = (words.astype(np.int64) << np.int64(64 - 46) >> np.int64(64 - 9)).astype(np.float32)
    if given is not None and not held.any() and np.rint(given).any():
        chip_may_differ(
            "the offset is not packed into the scale, so the chip ignores it (pass it to "
            "aclnnTransQuantParamV2 too). The emulator adds it"
        )
        return given
    return held


def _words_rule(
    chip: Chip, scale: TensorArg, offset: TensorArg | None, rounding: int = 0
) -> Output:
    is_spread = offset is not None and scale.shape == (1,)
    return Output((offset.size,) if offset and is_spread else scale.shape, dt.INT64)


@operator("aclnnTransQuantParamV2", _words_rule, dtypes=[dt.FLOAT32], checks="all")
def trans_quant_param_v2(
    chip: Chip, scale: TensorArg, offset: TensorArg | None, out: TensorArg
) -> Launch:
    return trans_quant_param_v3(chip, scale, offset, 0, out)


@operator(
    "aclnnTransQuantParamV3",
    _words_rule,
    dtypes=[dt.FLOAT32],
    checks="all",
    defaults={"roundMode": 0},
)
def trans_quant_param_v3(
    chip: Chip, scale: TensorArg, offset: TensorArg | None, rounding: int, out: TensorArg
) -> Launch:
    checks.require_dtype([dt.FLOAT32], scale, offset)
    checks.require_dtype(WORDS, out)
    checks.require_format([Format.ND], scale, offset, out)
    checks.require_rank([1, 2], scale, offset)
    for tensor in (scale, offset or scale):
        takes_rows = tensor is scale and chip.is_950
        if tensor.is_empty or not (takes_rows or tensor.size == tensor.shape[-1]):
            raise Refusal(f"{tensor.name} is {tensor.shape}; it must be (n,) or (1, n), with n > 0")
    wanted = _words_rule(chip, scale, offset).shape
    if offset is not None and offset.size not in (1, wanted[-1]):
        raise Refusal(
            f"scale is {scale.shape} and offset is {offset.shape}; they must be as long, or one "
            "must hold one value"
        )
    checks.require(rounding in (0, 1), f"roundMode is {rounding}; it must be 0 (cut) or 1 (round)")
    checks.require_shape(wanted, out, status=checks.TILING)

    def kernel(scales: Array, offsets: Array | None) -> Array:
        bits = np.ascontiguousarray(scales).view(np.uint32)
        if rounding:
            nearest = bits + np.uint32(0xFFF) + (bits >> np.uint32(13) & np.uint32(1))
            is_subnormal = bits & np.uint32(0x7F800000) == 0
            bits = np.where(
                is_subnormal,
                bits & np.uint32(1 << 31),
                np.where(np.isfinite(scales), nearest, bits),
            )
        words = (bits & _SCALE_BITS).astype(np.int64) | _SIGNED
        if offsets is None:
            return words
        whole = np.clip(np.rint(offsets.ravel()), -256, 255).astype(np.int64)
        return np.asarray(words | (whole & 0x1FF) << _OFFSET_SHIFT)

    return Launch(kernel, [scale, offset], [out])
