"""Reflection, replication and circular padding of the last one, two or three axes."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.overlap import warn_of_partial_overlap
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.padding import kernels, rules
from aclnn_py.operators.padding.kernels import Mode

_ON_950 = (*dt.ALL_STANDARD, *dt.ALL_FLOAT8S)
_DTYPES: dict[Mode, DTypes] = {
    "reflect": PerChip(dt.STANDARD, _ON_950),
    "replicate": PerChip(dt.ALL_NUMBERS, _ON_950),
    "circular": (*dt.FLOATS, dt.INT32, dt.INT8),
}


def _declare(name: str, mode: Mode, axes: int) -> None:
    @operator(
        name,
        rules.padded_output,
        dtypes=_DTYPES[mode],
        checks="main" if mode == "circular" else "all",
        note=rules.note(mode),
        unlisted_on="950" if mode == "circular" else "",
    )
    def plan(chip: Chip, self: TensorArg, padding: tuple[int, ...], out: TensorArg) -> Launch:
        checks.require_dtype(dtypes_on(chip, _DTYPES[mode]), self, out)
        checks.require_same_dtype(self, out)
        if mode == "circular":
            checks.require_plain_format(self)
        checks.require_same_format(self, out)
        rules.check_ranks(axes, self, out, padding)
        if mode == "reflect":
            rules.check_pads_are_smaller(self, padding)
        rules.check_padded_shape(self, out, padding, padded_axes_only=mode == "reflect")
        if self.is_empty or out.is_empty:
            rules.check_emptiness(axes, self, out)
            return NOTHING
        rules.check_padded_shape(self, out, padding)
        rules.check_wraps_once(mode, self, padding)
        if chip.is_950 and not self.dtype.is_complex:
            rules.check_crops_fit(self, padding)
        elif min(padding) < 0:
            chip_may_differ(
                f"padding is {padding}; what this chip's kernel for {self.dtype} does with a "
                "negative pad is unknown. The emulator crops, as PyTorch does"
            )
        warn_of_partial_overlap(out, self)
        kernel = functools.partial(kernels.pad, mode, padding)
        return Launch(kernel, [self], [out], fills_outputs=True)


_declare("aclnnReflectionPad1d", "reflect", 1)
_declare("aclnnReflectionPad2d", "reflect", 2)
_declare("aclnnReflectionPad3d", "reflect", 3)
_declare("aclnnReplicationPad1d", "replicate", 1)
_declare("aclnnReplicationPad2d", "replicate", 2)
_declare("aclnnReplicationPad3d", "replicate", 3)
_declare("aclnnCircularPad2d", "circular", 2)
_declare("aclnnCircularPad3d", "circular", 3)
