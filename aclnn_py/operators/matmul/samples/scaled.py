"""Samples of the products that are scaled and added to a tensor."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    changed,
    refused,
    relabelled,
    reshaped,
    tensor,
    tensor_of,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.matmul.samples.matrices import common_cases, product_call, product_reference

_ADDMM, _BADDBMM = ("mat1", "mat2"), ("batch1", "batch2")


def _scaled(names: tuple[str, str], left: Shape, right: Shape) -> Iterator[Case]:
    yield from common_cases(names, left, right)
    plain = product_call(names, left, right)
    nans = tensor_of(np.full((*left[:-1], 6), np.nan))
    yield changed(plain, 0, "beta 0 ignores NaN in self", self=nans, beta=0)
    yield changed(plain, 0, "alpha 0", alpha=0)
    yield changed(plain, 161001, "no alpha", alpha=None)
    yield changed(plain, 161002, "self does not broadcast", self=tensor((4, 5)))


def _broadcasting(names: tuple[str, str], left: Shape, right: Shape) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        plain = product_call(names, left, right, dtype)
        yield changed(plain, 0, "a bias row", self=tensor((6,), dtype), beta=1, alpha=1)
        yield changed(plain, 0, "a column", self=tensor((4, 1), dtype))
    yield changed(plain, 161002, "out is transposed", out=tensor((*left[:-2], 6, 4)))


@samples("aclnnAddmm", product_reference(_ADDMM, "self"))
def addmm(chip: Chip) -> Iterator[Case]:
    yield from _scaled(_ADDMM, (4, 5), (5, 6))
    yield from _broadcasting(_ADDMM, (4, 5), (5, 6))
    yield changed(
        product_call(_ADDMM, (1, 5), (5, 6)), 561103, "self is larger", self=tensor((4, 6))
    )
    plain = product_call(_ADDMM, (4, 5), (5, 6))
    yield reshaped(plain, INVALID, "self is 3-D", self=(1, 4, 6))
    yield refused(
        plain, "a 0-d storage", self=TensorCase(TensorSpec((), "float32", storage_shape=()))
    )
    yield reshaped(plain, LATE, "out is 3-D", out=(4, 6, 1))


@samples("aclnnInplaceAddmm", product_reference(_ADDMM, "selfRef", "selfRef"))
def inplace_addmm(chip: Chip) -> Iterator[Case]:
    return map(without_output, _scaled(_ADDMM, (4, 5), (5, 6)))


@samples("aclnnBaddbmm", product_reference(_BADDBMM, "self"))
def baddbmm(chip: Chip) -> Iterator[Case]:
    yield from _scaled(_BADDBMM, (3, 4, 5), (3, 5, 6))
    yield from _broadcasting(_BADDBMM, (3, 4, 5), (1, 5, 6))
    yield changed(product_call(_BADDBMM, (1, 4, 5), (3, 5, 6)), 161002, "batch1 cannot be shared")
    plain = product_call(_BADDBMM, (1, 4, 5), (1, 5, 6))
    yield reshaped(plain, LATE, "batch2 has more batches than out", batch2=(3, 5, 6))
    yield reshaped(plain, INVALID, "only self is empty", self=(0, 4, 6))
    yield relabelled(plain, batch1="ND")


@samples("aclnnInplaceBaddbmm", product_reference(_BADDBMM, "selfRef", "selfRef"))
def inplace_baddbmm(chip: Chip) -> Iterator[Case]:
    return map(without_output, _scaled(_BADDBMM, (3, 4, 5), (3, 5, 6)))
