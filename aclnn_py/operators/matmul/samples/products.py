"""Samples of the plain products."""

from __future__ import annotations

from collections.abc import Iterator

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, changed, relabelled, reshaped, tensor
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.matmul.samples.matrices import common_cases, product_call, product_reference

_MM, _MV = ("self", "mat2"), ("self", "vec")


@samples("aclnnMm", product_reference(_MM))
def mm(chip: Chip) -> Iterator[Case]:
    yield from common_cases(_MM, (4, 5), (5, 6))
    plain = product_call(_MM, (4, 5), (5, 6), "float16")
    yield changed(plain, 0, "a float32 result", out=tensor((4, 6)))
    yield changed(plain, 0, "mixed operands", mat2=tensor((5, 6), "bfloat16"))
    yield changed(plain, 161002, "out is transposed", out=tensor((6, 4)))


@samples("aclnnBatchMatMul", product_reference(_MM))
def batch_matmul(chip: Chip) -> Iterator[Case]:
    yield from common_cases(_MM, (3, 4, 5), (3, 5, 6))
    yield product_call(_MM, (1, 4, 5), (3, 5, 6))
    plain = product_call(_MM, (3, 4, 5), (1, 5, 6))
    yield plain
    yield changed(plain, 161002, "batch sizes differ", mat2=tensor((2, 5, 6)))
    yield changed(plain, 161002, "out has one batch", out=tensor((1, 4, 6)))
    yield relabelled(plain, self="FRACTAL_NZ")


@samples("aclnnMatmul", product_reference(_MM))
def matmul(chip: Chip) -> Iterator[Case]:
    yield from common_cases(_MM, (2, 1, 4, 5), (3, 5, 6))
    for left in ((5,), (4, 5), (3, 4, 5)):
        for right in ((5,), (5, 6), (3, 5, 6)):
            yield product_call(_MM, left, right)
    plain = product_call(_MM, (3, 4, 5), (3, 5, 6))
    yield changed(plain, 161002, "batch sizes differ", mat2=tensor((2, 5, 6)))
    yield changed(plain, 161002, "seven dimensions", self=tensor((1, 1, 1, 1, 3, 4, 5)))
    yield changed(plain, 561103, "out is too small", out=tensor((4, 6)))


@samples("aclnnMv", product_reference(_MV))
def mv(chip: Chip) -> Iterator[Case]:
    yield from common_cases(_MV, (4, 5), (5,))
    yield changed(
        product_call(_MV, (4, 5), (5,)), 161002, "dtypes differ", out=tensor((4,), "float16")
    )
    yield reshaped(product_call(_MV, (4, 5), (5,)), INVALID, "vec is a matrix", vec=(5, 1))
    yield reshaped(product_call(_MV, (4, 5), (5,)), INVALID, "out is too long", out=(5,))
