"""A sum of matrix products, added to a matrix."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import FLOAT32, FLOATS
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.abi.specs import Scalar
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.values import as_real
from aclnn_py.functional.staging import new_result, require_output, submit
from aclnn_py.functional.typed.arguments import Operand, cube_mode, labelled_by_rank, real_scalar
from aclnn_py.functional.typed.operands import cached_call, takes_any_operands
from aclnn_py.functional.typed.overlap import submit_apart
from aclnn_py.operators.matmul.shapes import summed_product_shape


def addbmm(
    input: Operand,
    batch1: Operand,
    batch2: Operand,
    *,
    beta: float = 1,
    alpha: float = 1,
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
    out: Operand | None = None,
) -> Operand:
    """A matrix plus a sum of matrix products (aclnnAddbmm).

        out = beta * input + alpha * sum(batch1[b] @ batch2[b] for each b)

    Shapes: batch1 is (B, M, K) and batch2 (B, K, N), where either B may be 1. `input` broadcasts
    to (M, N), the shape of `out`.
    Dtypes: float32, float16 and bfloat16, in any mixture. The result has `input`'s, or `out`'s.
    With beta 0, NaN in `input` has no effect; with alpha 0, none in the batches has.
    """
    return _addbmm(input, batch1, batch2, out, beta, alpha, cube_math_type)


def addbmm_(
    input: Operand,
    batch1: Operand,
    batch2: Operand,
    *,
    beta: float = 1,
    alpha: float = 1,
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
) -> Operand:
    """`addbmm` in place: it writes into `input` and returns it (aclnnInplaceAddbmm).

        input = beta * input + alpha * sum(batch1[b] @ batch2[b] for each b)

    Shapes: batch1 is (B, M, K), batch2 (B, K, N) and `input` exactly (M, N).
    Dtypes: float32, float16 and bfloat16, in any mixture.
    """
    return _addbmm_in_place(input, batch1, batch2, beta, alpha, cube_math_type)


@takes_any_operands("aclnnAddbmm", 4)
def _addbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    out: Tensor | None,
    beta: float,
    alpha: float,
    cube_math_type: int,
) -> Tensor:
    shape = summed_product_shape(batch1._spec.shape, batch2._spec.shape)
    if out is None:
        out = new_result(input, shape, input._spec.acl_dtype)
    else:
        require_output(out, out._spec.shape)
    if 0 in shape and out.shape == shape == broadcast_shapes(input.shape, shape):
        # CANN wants it empty too, and of the result's dtype.
        are_floats = input.spec.acl_dtype in FLOATS and out.spec.acl_dtype in FLOATS
        input = out if are_floats else input.broadcast_to(shape)
    batch1, batch2, alpha = _safe_product(input, batch1, batch2, out, beta, alpha, cube_math_type)
    call = _call(input._card, "aclnnAddbmm", 1, beta, alpha, cube_math_type)
    # With no product, one elementwise kernel goes straight from `input` to `out`.
    (submit_apart if alpha == 0 else submit)(call, input, batch1, batch2, out)
    return out


@takes_any_operands("aclnnInplaceAddbmm", 3, written="input")
def _addbmm_in_place(
    input: Tensor, batch1: Tensor, batch2: Tensor, beta: float, alpha: float, cube_math_type: int
) -> Tensor:
    require_output(input, input._spec.shape, "input")
    batch1, batch2, alpha = _safe_product(input, batch1, batch2, input, beta, alpha, cube_math_type)
    call = _call(input._card, "aclnnInplaceAddbmm", 0, beta, alpha, cube_math_type)
    submit(call, input, batch1, batch2)
    return input


def _safe_product(
    input: Tensor, batch1: Tensor, batch2: Tensor, out: Tensor, beta: float, alpha: float, mode: int
) -> tuple[Tensor, Tensor, float]:
    """Batches and an alpha that give the same product, in a form that CANN gets right.

    With factors of 1 and a single left matrix, it folds a row `input` into the product as a bias.
    That is sound for one pair of matrices whose product stays in their own dtype.
    """
    if batch1._spec.format is not batch2._spec.format:
        batch1, batch2 = labelled_by_rank(batch1), labelled_by_rank(batch2)
    left, right = batch1._spec.shape, batch2._spec.shape
    if len(left) != 3 or left[0] != 1 or len(right) != 3 or left[2] != right[1]:
        return batch1, batch2, alpha
    is_row = input._spec.shape in (right[2:], (1, right[2]))
    if not (is_row and _is_near_one("beta", beta) and _is_near_one("alpha", alpha)):
        return batch1, batch2, alpha
    if 0 in right[:2]:  # the bias would be forgotten
        return batch1, batch2, 0.0
    if right[0] > 1:  # it would be added once for each right matrix
        return batch1.broadcast_to((right[0], *left[1:])), batch2, alpha
    keeps_float32 = out._spec.acl_dtype is FLOAT32 or cube_mode(mode) < 0
    if keeps_float32 and batch1._spec.acl_dtype.bits == 16:
        # The 910B may have no such kernel with a bias. Half of twice the product is exact.
        return batch1.broadcast_to((2, *left[1:])), batch2, 0.5
    return batch1, batch2, alpha


def _is_near_one(name: str, factor: float) -> bool:
    """Whether its float32 value is within one step of 1, which CANN then takes it for."""
    held = (
        np.frombuffer(factor.bits, factor.dtype)[0].real if isinstance(factor, Scalar) else factor
    )
    value = as_real(name, held)
    return 0 < value < 2 and abs(float(np.float32(value)) - 1) <= 2.0**-23


@cached_call
def _call(
    card: Card, name: str, outputs: int, beta: float, alpha: float, cube_math_type: int
) -> Call:
    factors = real_scalar("beta", beta), real_scalar("alpha", alpha)
    mode = cube_mode(cube_math_type)
    return Call(card, name, (TENSOR, TENSOR, TENSOR, *factors, *[TENSOR] * outputs, mode))
