"""Padding of any axes with a constant. Negative pads crop."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.padding import kernels, rules

_DTYPES = PerChip(dt.ALL_STANDARD, (*dt.ALL_STANDARD, *dt.ALL_FLOAT8S))


@operator(
    "aclnnConstantPadNd",
    rules.padded_output,
    dtypes=_DTYPES,
    checks="all",
    note="no 4-bit floats; hifloat8 and float8_e8m0 are padded with zero bits only",
    defaults={"value": 0},
)
def constant_pad(
    chip: Chip, self: TensorArg, pad: tuple[int, ...], value: ScalarArg, out: TensorArg
) -> Launch:
    checks.require_same_dtype(self, out)
    if chip.is_950 and self.dtype in dt.FLOAT4S:
        raise not_emulated(f"padding {self.dtype}")
    checks.require_dtype(dtypes_on(chip, _DTYPES), self)
    if self.format is not Format.ND:
        checks.require_same_format(self, out)
    checks.require_max_rank(self, out)
    _check_pads(self, pad, out)
    if out.is_empty:
        return NOTHING
    if self.dtype.numpy.names and value.value:
        raise not_emulated(f"padding {self.dtype} with {value}")
    number = value.value if self.dtype.is_complex else value.real

    def kernel(values: Array, out: Array) -> None:
        is_raw = out.dtype.names
        out[...] = np.zeros((), out.dtype) if is_raw else cast(np.asarray(number), self.dtype)
        kernels.pad("constant", pad, values, out)

    return Launch(kernel, [self], [out], fills_outputs=True)


def _check_pads(self: TensorArg, pad: tuple[int, ...], out: TensorArg) -> None:
    given = f"pad is {pad} and self is {self.shape}"
    rules.check_pad_count(self, pad)
    first = self.rank - len(pad) // 2
    for size, (before, after) in zip(self.shape[first:], kernels.pairs(pad), strict=True):
        if size + min(before, after, before + after) < 0:
            raise Refusal(f"{given}; negative pads must not crop more than their axis of {size}")
    shape = rules.padded_shape(self.shape, pad)
    checks.require_shape(shape, out)
    if 0 in shape[first:] and max(pad) > 0:
        raise Refusal(f"{given}; no pad may be positive when a padded axis ends up empty")
    if self.dtype in dt.ALL_FLOAT8S and min(pad, default=0) < 0:
        raise Refusal(f"{given}; with {self.dtype} no pad may be negative")
