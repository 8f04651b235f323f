"""Samples of the products that the matrix unit computes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor, tensor_of, valid
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Reference
from aclnn_py.operators.matmul.samples.formula import in_place, scaled_product

_MM, _MV = ("self", "mat2"), ("self", "vec")
_ADDMM, _BADDBMM = ("mat1", "mat2"), ("batch1", "batch2")


def _reference(names: tuple[str, str], addend: str | None = None, out: str = "out") -> Reference:
    def reference(args: Arguments) -> Expected:
        alpha, beta = (args.alpha, args.beta) if addend else (1, 0)
        return scaled_product(
            args,
            np.matmul,
            names,
            out,
            terms=args[names[0]].shape[-1],
            alpha=alpha,
            beta=beta,
            addend=addend,
            mode=args.cubeMathType,
        )

    return reference


def _call(
    names: tuple[str, str], left: Shape, right: Shape, dtype: DTypeLike = "float32", mode: int = 0
) -> Case:
    out = tensor(np.matmul(np.zeros(left), np.zeros(right)).shape, dtype)
    args: dict[str, Any] = {names[0]: tensor(left, dtype), names[1]: tensor(right, dtype)}
    if "self" not in names:
        args = {"self": out, **args, "beta": 0.5, "alpha": -1.25}
    return valid(f"{dtype} {left} @ {right}, mode {mode}", **args, out=out, cubeMathType=mode)


def _common(names: tuple[str, str], left: Shape, right: Shape) -> Iterator[Case]:
    """`left` ends in (4, 5), and the inner size of `right` is its only 5."""

    def inner(size: int, shape: Shape) -> Shape:
        return tuple(size if each == 5 else each for each in shape)

    for dtype in dt.FLOATS:
        yield _call(names, left, right, dtype)
        yield _call(names, inner(130, left), inner(130, right), dtype, 4)
    for mode in (1, 2, 3):
        yield _call(names, left, right, mode=mode)
    for size in (0, 1):
        yield _call(names, inner(size, left), inner(size, right))
    yield _call(names, (*left[:-2], 0, 5), right)
    plain = _call(names, left, right)
    yield changed(plain, 161001, "no second operand", **{names[1]: None})
    yield changed(plain, 161002, "integers", **{names[0]: tensor(left, "int32")})
    yield changed(plain, 161002, "inner sizes differ", **{names[1]: tensor(inner(7, right))})
    yield changed(plain, 161002, "a 0-d operand", **{names[0]: tensor(())})
    yield changed(plain, 161002, "an unknown mode", cubeMathType=5)


@samples("aclnnMm", _reference(_MM))
def mm(chip: Chip) -> Iterator[Case]:
    yield from _common(_MM, (4, 5), (5, 6))
    plain = _call(_MM, (4, 5), (5, 6), "float16")
    yield changed(plain, 0, "a float32 result", out=tensor((4, 6)))
    yield changed(plain, 0, "mixed operands", mat2=tensor((5, 6), "bfloat16"))
    yield changed(plain, 161002, "out is transposed", out=tensor((6, 4)))


@samples("aclnnBatchMatMul", _reference(_MM))
def batch_matmul(chip: Chip) -> Iterator[Case]:
    yield from _common(_MM, (3, 4, 5), (3, 5, 6))
    yield _call(_MM, (1, 4, 5), (3, 5, 6))
    plain = _call(_MM, (3, 4, 5), (1, 5, 6))
    yield plain
    yield changed(plain, 161002, "batch sizes differ", mat2=tensor((2, 5, 6)))
    yield changed(plain, 161002, "out has one batch", out=tensor((1, 4, 6)))


@samples("aclnnMatmul", _reference(_MM))
def matmul(chip: Chip) -> Iterator[Case]:
    yield from _common(_MM, (2, 1, 4, 5), (3, 5, 6))
    for left in ((5,), (4, 5), (3, 4, 5)):
        for right in ((5,), (5, 6), (3, 5, 6)):
            yield _call(_MM, left, right)
    plain = _call(_MM, (3, 4, 5), (3, 5, 6))
    yield changed(plain, 161002, "batch sizes differ", mat2=tensor((2, 5, 6)))
    yield changed(plain, 161002, "seven dimensions", self=tensor((1, 1, 1, 1, 3, 4, 5)))
    yield changed(plain, 561103, "out is too small", out=tensor((4, 6)))


@samples("aclnnMv", _reference(_MV))
def mv(chip: Chip) -> Iterator[Case]:
    yield from _common(_MV, (4, 5), (5,))
    yield changed(_call(_MV, (4, 5), (5,)), 161002, "dtypes differ", out=tensor((4,), "float16"))


def _scaled(names: tuple[str, str], left: Shape, right: Shape) -> Iterator[Case]:
    yield from _common(names, left, right)
    plain = _call(names, left, right)
    nans = tensor_of(np.full((*left[:-1], 6), np.nan))
    yield changed(plain, 0, "beta 0 ignores NaN in self", self=nans, beta=0)
    yield changed(plain, 0, "alpha 0", alpha=0)
    yield changed(plain, 161001, "no alpha", alpha=None)
    yield changed(plain, 161002, "self does not broadcast", self=tensor((4, 5)))


def _broadcasting(names: tuple[str, str], left: Shape, right: Shape) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        plain = _call(names, left, right, dtype)
        yield changed(plain, 0, "a bias row", self=tensor((6,), dtype), beta=1, alpha=1)
        yield changed(plain, 0, "a column", self=tensor((4, 1), dtype))
    yield changed(plain, 161002, "out is transposed", out=tensor((*left[:-2], 6, 4)))


@samples("aclnnAddmm", _reference(_ADDMM, "self"))
def addmm(chip: Chip) -> Iterator[Case]:
    yield from _scaled(_ADDMM, (4, 5), (5, 6))
    yield from _broadcasting(_ADDMM, (4, 5), (5, 6))
    yield changed(_call(_ADDMM, (1, 5), (5, 6)), 561103, "self is larger", self=tensor((4, 6)))


@samples("aclnnInplaceAddmm", _reference(_ADDMM, "selfRef", "selfRef"))
def inplace_addmm(chip: Chip) -> Iterator[Case]:
    return map(in_place, _scaled(_ADDMM, (4, 5), (5, 6)))


@samples("aclnnBaddbmm", _reference(_BADDBMM, "self"))
def baddbmm(chip: Chip) -> Iterator[Case]:
    yield from _scaled(_BADDBMM, (3, 4, 5), (3, 5, 6))
    yield from _broadcasting(_BADDBMM, (3, 4, 5), (1, 5, 6))
    yield changed(_call(_BADDBMM, (1, 4, 5), (3, 5, 6)), 161002, "batch1 cannot be shared")


@samples("aclnnInplaceBaddbmm", _reference(_BADDBMM, "selfRef", "selfRef"))
def inplace_baddbmm(chip: Chip) -> Iterator[Case]:
    return map(in_place, _scaled(_BADDBMM, (3, 4, 5), (3, 5, 6)))
