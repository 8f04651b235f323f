"""The 910B's graph operators for what the 950 has as aclnnStridedSlice and its kin."""

from __future__ import annotations

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.graph.table import graph_operator
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.shapes.slicing import slicing, transposing


@graph_operator("StridedSlice", "x begin end strides", "y")
def strided_slice(
    chip: Chip,
    x: TensorArg,
    begin: Array,
    end: Array,
    strides: Array,
    y: TensorArg,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> Launch:
    bounds = (tuple(each.tolist()) for each in (begin, end, strides))
    masks = begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask
    return slicing(chip, x, (*bounds, *masks), y)


@graph_operator("ConfusionTransposeD", "x", "y")
def confusion_transpose(
    chip: Chip, x: TensorArg, y: TensorArg, perm: Shape, shape: Shape, transpose_first: bool
) -> Launch:
    return transposing(chip, x, tuple(perm), tuple(shape), transpose_first, y)
