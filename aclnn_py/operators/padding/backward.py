"""The gradients of reflection, replication and circular padding."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import not_null
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.overlap import warn_of_partial_overlap
from aclnn_py.operators.kit.record import Coverage
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.padding import kernels, rules
from aclnn_py.operators.padding.kernels import Mode

# A larger pad sends the work from the AI Core to the AI CPU.
_LARGEST_CORE_PAD = 7
# An empty gradient is refused without a batch axis, except by these.
_TAKE_EMPTY_UNBATCHED = {("reflect", 1), ("replicate", 2), ("circular", 2)}


def _dtypes(mode: Mode) -> Sequence[DType]:
    return dt.FLOATS if mode == "circular" else dt.INEXACT


def _declare(name: str, mode: Mode, axes: int) -> None:
    coverage: Coverage = "main" if mode == "circular" else "all"

    @operator(name, like_second, dtypes=_dtypes(mode), checks=coverage, note=rules.note(mode))
    def plan(
        chip: Chip, grad: TensorArg, self: TensorArg, padding: Shape, out: TensorArg
    ) -> Launch:
        return _plan(chip, mode, axes, grad, self, padding, out)


def _like_self(
    chip: Chip, grad: TensorArg | None, self: TensorArg | None, padding: Shape | None
) -> Output:
    return like(not_null(self, "self"))


@operator(
    "aclnnCircularPad3dBackward",
    _like_self,
    dtypes=dt.FLOATS,
    checks="main",
    note=rules.note("circular"),
    defaults={"self": ..., "padding": ...},
)
def circular_pad3d_backward(
    chip: Chip,
    grad: TensorArg | None,
    self: TensorArg | None,
    padding: Shape | None,
    out: TensorArg | None,
) -> Launch:
    grad, self = not_null(grad, "gradOutput"), not_null(self, "self")
    padding, out = not_null(padding, "padding"), not_null(out, "gradInput")
    return _plan(chip, "circular", 3, grad, self, padding, out)


def _plan(
    chip: Chip,
    mode: Mode,
    axes: int,
    grad: TensorArg,
    self: TensorArg,
    padding: Shape,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(_dtypes(mode), grad, self, out)
    checks.require_same_dtype(self, grad, out)
    checks.require_plain_format(grad, self, out)
    checks.require_same_format(grad, self, out)
    checks.require_same_shape(self, out)
    rules.check_ranks(axes, self, grad, padding)
    if mode == "reflect" or (mode, axes) == ("circular", 3):
        rules.check_pads_are_smaller(self, padding)
    if axes == 2 and mode != "circular" and self.dtype is dt.BFLOAT16:
        _check_bfloat16_pads(padding)
    rules.check_padded_shape(self, grad, padding, padded_axes_only=True)
    if grad.is_empty or self.is_empty:
        needs_batch = (mode, axes) not in _TAKE_EMPTY_UNBATCHED
        rules.check_emptiness(axes, self, grad, needs_batch=needs_batch)
        return NOTHING if self.is_empty else _without_gradients(grad, out)
    rules.check_padded_shape(self, grad, padding, status=checks.LATE)
    rules.check_wraps_once(mode, self, padding)
    if min(padding) < 0:
        _check_cropping(chip, mode, self, padding)
    warn_of_partial_overlap(out, grad)
    kernel = functools.partial(kernels.fold, mode, padding)
    return Launch(kernel, [grad], [out], fills_outputs=True)


def _check_bfloat16_pads(padding: tuple[int, ...]) -> None:
    if min(padding) < 0 or (any(padding[2:]) and max(padding) > _LARGEST_CORE_PAD):
        raise Refusal(
            f"padding is {padding}; with bfloat16 no pad may be negative, nor above "
            f"{_LARGEST_CORE_PAD} unless top and bottom are 0 (float32 has no such limit)"
        )


def _without_gradients(grad: TensorArg, out: TensorArg) -> Launch:
    chip_may_differ(
        f"gradOutput is {grad.shape}, which is empty, and gradInput is {out.shape}. CANN then "
        "writes nothing, so gradInput keeps its old bytes. The emulator writes zeros"
    )
    return Launch(lambda out: out.fill(0), [], [out], fills_outputs=True)


def _check_cropping(chip: Chip, mode: Mode, self: TensorArg, padding: tuple[int, ...]) -> None:
    small_pads = mode == "replicate" or max(padding) <= _LARGEST_CORE_PAD
    on_core = len(padding) == 6 and self.dtype in dt.FLOATS and small_pads
    if on_core and chip.is_950:
        rules.check_crops_fit(self, padding)
        return
    outcome = "this call runs on the AI CPU, whose handling of a negative pad is unknown"
    if on_core:
        outcome = "with a negative pad, the 910B's kernel may give wrong values or overrun memory"
    chip_may_differ(f"padding is {padding}; {outcome}. The emulator gives cropped elements zero")


_declare("aclnnReflectionPad1dBackward", "reflect", 1)
_declare("aclnnReflectionPad2dBackward", "reflect", 2)
_declare("aclnnReflectionPad3dBackward", "reflect", 3)
_declare("aclnnReplicationPad1dBackward", "replicate", 1)
_declare("aclnnReplicationPad2dBackward", "replicate", 2)
_declare("aclnnReplicationPad3dBackward", "replicate", 3)
_declare("aclnnCircularPad2dBackward", "circular", 2)
