"""The four basic operations on 16-bit floats, which the C extension does in one pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.arguments import TensorArg

Fill: TypeAlias = Callable[..., None]

ELEMENTS_AT_ONCE = 1 << 18
# The formulas that are one operation on their first two parameters, when any others are 1.
SIGNS: dict[Callable[..., Any], str] = {np.multiply: "*", np.divide: "/"}


def in_one_pass(
    formula: Callable[..., Any], values: Sequence[Any], dtype: DType, out: TensorArg, fill: Fill
) -> Fill | None:
    """A quicker `fill`, where there is one."""
    if not _speedups.has_loops or formula not in SIGNS or out.dtype not in dt.HALVES:
        return None
    if dtype not in (out.dtype, dt.FLOAT32):  # either way, a float32 result is rounded once
        return None
    first, second, *others = values
    tensors = [each for each in (out, first, second) if isinstance(each, TensorArg)]
    if not isinstance(first, TensorArg) or any(each.dtype is not out.dtype for each in tensors):
        return None
    if any(each != 1 for each in others):
        return None
    numbers = [ord(SIGNS[formula]), *([] if len(tensors) == 3 else [float(second)])]
    loop = "arithmetic" if len(tensors) == 3 else "arithmetic_with_number"

    def quick_fill(out: Array, *blocks: Array) -> None:
        # NumPy may have to start again, so the loop must not have changed its inputs.
        in_place = np.may_share_memory(out, blocks[0]) or np.may_share_memory(out, blocks[-1])
        result = np.empty(out.shape, out.dtype) if in_place else out
        if not _speedups.run(loop, result, *blocks, *numbers):
            fill(out, *blocks)
        elif in_place:
            out.view(np.uint16)[...] = result.view(np.uint16)

    return quick_fill
