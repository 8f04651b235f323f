"""Samples of aclnnAddbmm and aclnnInplaceAddbmm."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor, tensor_of, valid, without_output
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Reference
from aclnn_py.operators.matmul.samples.formula import factor, scaled_product


def _reference(addend: str, out: str) -> Reference:
    def reference(args: Arguments) -> Expected:
        return scaled_product(
            args,
            _sum_of_products,
            ("batch1", "batch2"),
            out,
            terms=max(len(args.batch1), len(args.batch2)) * args.batch1.shape[2],
            alpha=factor(args.alpha),
            beta=factor(args.beta),
            addend=addend,
            mode=args.cubeMathType,
        )

    return reference


def _sum_of_products(batch1: Array, batch2: Array) -> Array:
    (batches,) = np.broadcast_shapes(batch1.shape[:1], batch2.shape[:1])
    total = np.zeros((batch1.shape[1], batch2.shape[2]))
    for b in range(batches):
        total += batch1[b % len(batch1)] @ batch2[b % len(batch2)]
    return total


def _call(
    why: str,
    batch1: Shape = (3, 4, 5),
    batch2: Shape = (3, 5, 6),
    dtype: DTypeLike = "float32",
    **changes: Any,
) -> Case:
    result = tensor((batch1[1], batch2[2]), dtype)
    args = {
        "self": result,
        "batch1": tensor(batch1, dtype),
        "batch2": tensor(batch2, dtype),
        "beta": 0.5,
        "alpha": -1.25,
        "out": result,
        "cubeMathType": 0,
    }
    return valid(why, **{**args, **changes})


def _common(chip: Chip) -> Iterator[Case]:
    """Calls in which self is like out, and which therefore suit the in-place form too."""
    for dtype in dt.FLOATS:
        for mode in range(5):
            yield _call(f"{dtype}, cubeMathType {mode}", dtype=dtype, cubeMathType=mode)
        yield _call(f"{dtype}, long sums", (24, 17, 65), (24, 65, 33), dtype)
        yield _call(f"{dtype}, integer factors", dtype=dtype, beta=1, alpha=2)
    yield _call("batch1 is shared by all batches", (1, 4, 5))
    yield _call("batch2 is shared by all batches", batch2=(1, 5, 6))
    yield _call("an inner size of 1", (3, 4, 1), (3, 1, 6), cubeMathType=3)
    yield _call("an inner size of 0", (3, 4, 0), (3, 0, 6))
    yield _call("no batches", (0, 4, 5), (0, 5, 6))
    yield _call("no batches against one", (0, 4, 5), (1, 5, 6))
    yield _call("no rows", (3, 0, 5))
    yield _call("no columns", batch2=(3, 5, 0))
    yield _call("self is a bias", (1, 1, 5), (1, 5, 6), beta=1.0, alpha=1.0)
    yield _call("a float32 result", dtype="float16", self=tensor((4, 6)), out=tensor((4, 6)))
    nans = tensor_of(np.full((4, 6), np.nan))
    yield _call("beta 0 ignores NaN in self", self=nans, beta=0.0)
    plain = _call("")
    yield changed(
        plain, 0, "alpha 0 ignores NaN", batch1=tensor_of(np.full((3, 4, 5), np.nan)), alpha=0
    )
    yield _call("both factors are 0", self=nans, alpha=0.0, beta=0.0)
    yield changed(
        plain,
        0,
        "two 16-bit dtypes",
        batch1=tensor((3, 4, 5), "float16"),
        batch2=tensor((3, 5, 6), "bfloat16"),
    )

    for name in ("self", "batch1", "batch2", "beta", "alpha"):
        yield changed(plain, 161001, f"no {name}", **{name: None})
    yield changed(plain, 161002 if chip.is_950 else 0, "the internal mode", cubeMathType=-1)
    yield changed(plain, 161002, "an unknown mode", cubeMathType=5)
    yield changed(plain, 161002, "float64", batch1=tensor((3, 4, 5), "float64"))
    yield changed(plain, 161002, "integers", self=tensor((4, 6), "int32"))
    yield changed(plain, 161002, "a matrix for a batch", batch1=tensor((4, 5)))
    yield changed(plain, 161002, "inner sizes differ", batch2=tensor((3, 4, 6)))
    yield changed(plain, 161002, "inner sizes differ, alpha 0", batch2=tensor((3, 4, 6)), alpha=0)
    yield changed(plain, 161002, "batch sizes differ", batch2=tensor((2, 5, 6)))
    yield changed(plain, 161002, "self is 3-D", self=tensor((1, 4, 6)))
    yield changed(plain, 161002, "self does not broadcast", self=tensor((4, 5)))
    yield changed(plain, 161002, "only self is empty", self=tensor((0, 6)))
    yield changed(plain, 161002, "formats differ", batch1=tensor((3, 4, 5), format="ND"))


@samples("aclnnAddbmm", _reference("self", "out"))
def addbmm(chip: Chip) -> Iterator[Case]:
    yield from _common(chip)
    for shape in ((), (1,), (6,), (1, 6), (4, 1)):
        yield _call(f"self {shape} broadcasts", self=tensor(shape))
    yield _call("a bias row", (1, 4, 5), (1, 5, 6), self=tensor((6,)), beta=1, alpha=1)
    yield _call("out has another dtype", out=tensor((4, 6), "bfloat16"))
    yield _call("out is self", out=tensor((4, 6), same_as="self"))
    plain = _call("")
    yield changed(plain, 161001, "no out", out=None)
    yield changed(plain, 161002, "out is transposed", out=tensor((6, 4)))
    empty = _call("", (3, 0, 5))
    yield changed(empty, 161002, "only the result is empty", self=tensor((6,)))
    yield changed(empty, 561103, "an empty out of another dtype", out=tensor((0, 6), "float16"))


@samples("aclnnInplaceAddbmm", _reference("selfRef", "selfRef"))
def inplace_addbmm(chip: Chip) -> Iterator[Case]:
    narrow = changed(_call(""), 161002, "selfRef cannot broadcast", self=tensor((1, 6)))
    return map(without_output, (*_common(chip), narrow))
