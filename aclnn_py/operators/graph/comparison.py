"""The comparison that torch_npu falls back to for a host number on the left of `>=`."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.graph.table import as_aclnn, graph_operator
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Launch


@graph_operator("LessEqual", "x1 x2", "y")
def less_equal(chip: Chip, x1: TensorArg, x2: TensorArg | Array, y: TensorArg) -> Launch:
    """torch_npu looks for aclnnLessScalar first, which no CANN has."""
    if isinstance(x2, TensorArg):
        return as_aclnn("aclnnLeTensor", chip, x1, x2, y)
    checks.require(x2.size == 1, f"x2 is {x2.shape}; in host memory it must hold one value")
    return as_aclnn("aclnnLeScalar", chip, x1, ScalarArg("x2", x2.item(), dt.as_dtype(x2.dtype)), y)
