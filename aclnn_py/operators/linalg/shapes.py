"""The output rules of the factorisations."""

from __future__ import annotations

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import not_null
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import Refusal

MATRIX_RANKS = range(2, checks.MAX_RANK + 1)
QR_REDUCED, QR_COMPLETE, QR_ONLY_R = range(3)


def _sizes(matrices: TensorArg) -> tuple[list[int], int, int]:
    checks.require_rank(MATRIX_RANKS, matrices)
    *batch, rows, columns = matrices.shape
    return batch, rows, columns


def slogdet(chip: Chip, self: TensorArg) -> tuple[Output, Output]:
    each = Output(self.shape[:-2], self.dtype)
    return each, each


def qr(chip: Chip, self: TensorArg | None, mode: int) -> tuple[Output, Output]:
    self = not_null(self, "self")
    batch, rows, columns = _sizes(self)
    inner = rows if mode == QR_COMPLETE else min(rows, columns)
    q = (0,) if mode == QR_ONLY_R else (*batch, rows, inner)
    return Output(q, self.dtype), Output((*batch, inner, columns), self.dtype)


def svd(
    chip: Chip, self: TensorArg, full_matrices: bool, compute_uv: bool
) -> tuple[Output, Output, Output]:
    batch, rows, columns = _sizes(self)
    count = min(rows, columns)

    def vectors(size: int) -> Output:
        shape = (*batch, size, size if full_matrices else count)
        return Output(shape if compute_uv else (0,), self.dtype)

    return Output((*batch, count), self.dtype), vectors(rows), vectors(columns)


def triangular_solve(
    chip: Chip, self: TensorArg | None, a: TensorArg | None, *flags: bool
) -> tuple[Output, Output]:
    self, a = not_null(self, "self"), not_null(a, "A")
    batch = broadcast_shapes(self.shape[:-2], a.shape[:-2])
    if batch is None:
        raise Refusal(f"self is {self.shape} and A is {a.shape}; their batch axes must broadcast")
    solution, copy = ((*batch, *each.shape[-2:]) for each in (self, a))
    return Output(solution, self.dtype), Output(copy, self.dtype)
