"""What the samples of the products of matrices share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor, valid
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Reference
from aclnn_py.operators.matmul.samples.formula import scaled_product


def product_reference(
    names: tuple[str, str], addend: str | None = None, out: str = "out"
) -> Reference:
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


def product_call(
    names: tuple[str, str], left: Shape, right: Shape, dtype: DTypeLike = "float32", mode: int = 0
) -> Case:
    out = tensor(np.matmul(np.zeros(left), np.zeros(right)).shape, dtype)
    args: dict[str, Any] = {names[0]: tensor(left, dtype), names[1]: tensor(right, dtype)}
    if "self" not in names:
        args = {"self": out, **args, "beta": 0.5, "alpha": -1.25}
    return valid(f"{dtype} {left} @ {right}, mode {mode}", **args, out=out, cubeMathType=mode)


def common_cases(names: tuple[str, str], left: Shape, right: Shape) -> Iterator[Case]:
    """`left` ends in (4, 5), and the inner size of `right` is its only 5."""

    def inner(size: int, shape: Shape) -> Shape:
        return tuple(size if each == 5 else each for each in shape)

    for dtype in dt.FLOATS:
        yield product_call(names, left, right, dtype)
        yield product_call(names, inner(130, left), inner(130, right), dtype, 4)
    for mode in (1, 2, 3):
        yield product_call(names, left, right, mode=mode)
    for size in (0, 1):
        yield product_call(names, inner(size, left), inner(size, right))
    yield product_call(names, (*left[:-2], 0, 5), right)
    plain = product_call(names, left, right)
    yield changed(plain, 161001, "no second operand", **{names[1]: None})
    yield changed(plain, 161002, "integers", **{names[0]: tensor(left, "int32")})
    yield changed(plain, 161002, "inner sizes differ", **{names[1]: tensor(inner(7, right))})
    yield changed(plain, 161002, "a 0-d operand", **{names[0]: tensor(())})
    yield changed(plain, 161002, "an unknown mode", cubeMathType=5)
