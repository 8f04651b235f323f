"""GroupedMatmulAdd: each expert's weight gradient, added to a float32 total where it lies."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.experts.groups import BY_TERMS, ENDS, SIZES, spans
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.matmul.cube import Precision

_DEFAULTS = {"transposeX": True, "transposeWeight": False, "groupType": BY_TERMS}


@operator(
    "aclnnGroupedMatmulAddV2",
    inout="yRef",
    dtypes=dt.HALVES,
    checks="page",
    defaults={**_DEFAULTS, "groupListType": ENDS},
)
def grouped_matmul_add_v2(
    chip: Chip,
    x: TensorArg,
    weight: TensorArg,
    group_list: TensorArg,
    y: TensorArg,
    transposes_x: bool,
    transposes_weight: bool,
    split: int,
    list_type: int,
) -> Launch:
    checks.require_dtype(dt.HALVES, x)
    checks.require_same_dtype(x, weight)
    checks.require_dtype((dt.INT64,), group_list)
    checks.require_dtype((dt.FLOAT32,), y)
    checks.require(
        (transposes_x, transposes_weight, split) == (True, False, BY_TERMS)
        and list_type in (ENDS, SIZES),
        "transposeX must be true, transposeWeight false, groupType 2, and groupListType 0 or 1",
        TILING,
    )
    checks.require(
        x.rank == weight.rank == 2 and x.shape[0] == weight.shape[0] and group_list.rank == 1,
        f"x, weight and groupList are {x.shape}, {weight.shape} and {group_list.shape}; they must "
        "be (k, m), (k, n) and (groups,)",
        TILING,
    )
    count, (terms, rows), columns = group_list.size, x.shape, weight.shape[1]
    if y.shape != (count * rows, columns):
        checks.require_shape((count, rows, columns), y, status=TILING)
    precision = Precision(x.dtype, None, dt.FLOAT32)

    def kernel(left: Array, right: Array, ends: Array, total: Array) -> None:
        totals = total.reshape(count, rows, columns)  # a view, as it only splits an axis
        for number, part in spans(ends, list_type, terms, count):
            if part.stop > part.start:
                totals[number] += precision.sums(left[part].T, right[part])

    if y.is_empty:
        return NOTHING
    return Launch(kernel, (x, weight, group_list), (y,), fills_outputs=True, needs_workspace=True)


@operator(
    "aclnnGroupedMatmulAdd", inout="yRef", dtypes=dt.HALVES, checks="main", defaults=_DEFAULTS
)
def grouped_matmul_add(
    chip: Chip,
    x: TensorArg,
    weight: TensorArg,
    group_list: TensorArg,
    y: TensorArg,
    transposes_x: bool,
    transposes_weight: bool,
    split: int,
) -> Launch:
    return grouped_matmul_add_v2(
        chip, x, weight, group_list, y, transposes_x, transposes_weight, split, ENDS
    )
