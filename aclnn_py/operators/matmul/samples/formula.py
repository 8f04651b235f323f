"""The reference that all products share, with the tolerance that their arguments call for."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.encoded import values_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact

_COARSEST_FIRST = (dt.BFLOAT16, dt.FLOAT16, dt.FLOAT32, dt.COMPLEX64)


def factor(value: complex | None) -> float:
    """A NULL factor is 1, and CANN reads a complex one as 0."""
    return 1 if value is None else 0 if isinstance(value, complex) else value


def scaled_product(
    args: Arguments,
    multiply: Callable[[Array, Array], Array],
    operands: Sequence[str],
    out: str,
    *,
    terms: int,
    alpha: float = 1,
    beta: float = 0,
    addend: str | None = None,
    mode: int = 0,
) -> dict[str, Close | Exact]:
    """`beta * addend + alpha * multiply(*operands)`. A factor of 0 drops its term."""
    left, right = (values_of(args, name) for name in operands)
    if args.dtype_of(out).kind in ("int", "uint", "bool"):
        values = alpha * multiply(left.astype(np.int64), right.astype(np.int64))
        return {out: Exact(values + beta * args[addend].astype(np.int64) if addend else values)}
    values = scale = np.zeros(args[out].shape)
    if alpha:
        values = values + alpha * multiply(left, right)
        scale = scale + abs(alpha) * np.sqrt(multiply(np.abs(left) ** 2, np.abs(right) ** 2))
    if addend and beta:
        values = values + beta * args[addend]
        scale = scale + np.abs(beta * args[addend])
    used = {args.dtype_of(name) for name in (*operands, out, addend or out)}
    coarsest = next((dtype for dtype in _COARSEST_FIRST if dtype in used), None)
    return {out: Close(values, terms + 1, mode, coarsest, scale)}
