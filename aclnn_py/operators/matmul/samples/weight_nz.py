"""Samples of the products with a weight in FRACTAL_NZ."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    changed,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz
from aclnn_py.operators.matmul.samples.matrices import product_call, product_reference

_MM, _ADDMM = ("self", "mat2"), ("mat1", "mat2")


def _common(names: tuple[str, str], batch: Shape = ()) -> Iterator[Case]:
    left, right = (*batch, 5, 40), (*batch, 40, 20)
    for dtype, transposed in itertools.product(reversed(dt.HALVES), (True, False)):
        weight = in_nz(right, dtype, transposed=transposed)
        base = accepted(product_call(names, left, right, dtype), f"{dtype}", mat2=weight)
        yield base
    yield retyped(base, 0, "a float32 result", out="float32")
    yield from nulls(base, "mat2")
    yield refused(base, "an ND weight", mat2=tensor(right, "float16"))
    yield refused(base, "two 16-bit dtypes", mat2=in_nz(right, "bfloat16"))
    yield refused(base, "integers", mat2=in_nz(right, "int8"))
    yield relabelled(base, mat2="FRACTAL_NZ")
    yield refused(base, "inner sizes differ", mat2=in_nz((*batch, 32, 20), "float16"))
    yield reshaped(base, INVALID, "out is too small", out=(*batch, 5, 10))
    for why, strides, blocks in (
        ("too few tiles", None, 2),
        ("a slice", (1600, 40, 2)[-len(right) :], 3),
    ):
        spec = TensorSpec(right, "float16", "FRACTAL_NZ", strides, 0, (*batch, 2, blocks, 16, 16))
        yield refused(base, why, mat2=TensorCase(spec))
    column = product_call(names, left, (*batch, 40, 1), "float16")
    weight = in_nz((*batch, 40, 1), "float16")
    yield changed(column, 0 if batch else INVALID, "one column", mat2=weight)
    if names is _ADDMM:
        yield accepted(base, "a bias", self=tensor(20, "float16"), alpha=1, beta=1)
        yield relabelled(base, self="NCHW")
    if batch:
        yield retyped(base, INVALID, "another 16-bit result", out="bfloat16")


@samples("aclnnMatmulWeightNz", product_reference(_MM))
def matmul_weight_nz(chip: Chip) -> Iterator[Case]:
    yield from _common(_MM)
    wide = accepted(product_call(_MM, (5, 40), (40, 20)), "", mat2=in_nz((40, 20), "float32"))
    yield changed(wide, INVALID if chip.is_950 else 0, "float32")
    yield retyped(wide, INVALID, "float32 into float16", out="float16")


@samples("aclnnAddmmWeightNz", product_reference(_ADDMM, "self"))
def addmm_weight_nz(chip: Chip) -> Iterator[Case]:
    return _common(_ADDMM)


@samples("aclnnBatchMatMulWeightNz", product_reference(_MM))
def batch_matmul_weight_nz(chip: Chip) -> Iterator[Case]:
    return _common(_MM, (3,))
