"""The products that torch_npu sends to graph operators, as it does for a large inner size."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.graph.table import graph_operator
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.storage import decoding, transposed
from aclnn_py.operators.matmul import cube
from aclnn_py.operators.matmul.shapes import product_shape


@graph_operator("MatMul", "x1 x2 bias", "y")
def mat_mul(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    bias: TensorArg | None,
    y: TensorArg,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
) -> Launch:
    checks.require_dtype(dt.FLOATS, x1, x2, bias, y)
    checks.require_rank(range(2, checks.MAX_RANK + 1), x1, x2)
    left, right = (
        transposed(x) if swaps else x for x, swaps in ((x1, transpose_x1), (x2, transpose_x2))
    )
    cube.check_inner_sizes(left, right)
    checks.require_shape(product_shape(left, right), y)
    precision = cube.precision_of(chip, CubeMathType.KEEP_DTYPE, left, right, y.dtype)
    checks.require_shape(y.shape[-1:], bias)

    def kernel(first: Array, second: Array, addend: Array | None) -> Array:
        sums = cube.multiply(precision.operand(first), precision.operand(second))
        return sums if addend is None else sums + widen(addend)

    return decoding(Launch(kernel, [left, right, bias], [y]))


@graph_operator("BatchMatMul", "x1 x2", "y")
def batch_mat_mul(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    y: TensorArg,
    adj_x1: bool = False,
    adj_x2: bool = False,
) -> Launch:
    return mat_mul(chip, x1, x2, None, y, adj_x1, adj_x2)
