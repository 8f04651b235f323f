"""GroupedMatmulAdd."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    changed,
    nulls,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling


def _added(call: Arguments) -> Expected:
    ends = np.cumsum(call.groupList) if getattr(call, "groupListType", 0) else call.groupList
    total = call.yRef.reshape(len(ends), call.x.shape[1], -1).copy()
    for term in range(ends[-1]):
        total[sum(ends <= term)] += np.outer(call.x[term], call.weight[term])
    return {"yRef": cancelling(total.reshape(call.yRef.shape))}


def _cases(**others: Any) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float16") -> Case:
        operands = {"x": tensor((5, 2), dtype), "weight": tensor((5, 4), dtype)}
        options = {"transposeX": True, "transposeWeight": False, "groupType": 2, **others}
        return valid(
            **operands, groupList=tensor_of([2, 2, 5], "int64"), yRef=tensor((6, 4)), **options
        )

    base = make()
    yield from sweep(make, dt.HALVES)
    yield reshaped(base, 0, "a matrix for each group", yRef=(3, 2, 4))
    yield from nulls(base, "x", "weight", "groupList", "yRef")
    for name, dtype in {"weight": "bfloat16", "groupList": "int32", "yRef": "float16"}.items():
        yield retyped(base, INVALID, f"{name} in {dtype}", **{name: dtype})
    yield changed(base, TILING, "by rows", groupType=0)
    yield reshaped(base, TILING, "other terms", weight=(4, 4))
    yield reshaped(base, TILING, "one total", yRef=(2, 4))
    if others:
        yield accepted(base, "sizes", groupList=tensor_of([1, 0, 3], "int64"), groupListType=1)


samples("aclnnGroupedMatmulAdd", _added)(lambda chip: _cases())
samples("aclnnGroupedMatmulAddV2", _added)(lambda chip: _cases(groupListType=0))
