"""A sum of matrix products, added to a matrix."""

from __future__ import annotations

from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.tensor import Tensor
from aclnn_py.ops.arguments import Operand, cube_mode, labelled_by_rank, real_scalar
from aclnn_py.ops.staging import cached_call, new_result, require_output, submit, takes_any_operands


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
    call = _call(input._card, "aclnnAddbmm", 1, beta, alpha, cube_math_type)
    left, right = batch1._spec.shape, batch2._spec.shape
    # Operands of another rank have no result. The operator says so, whatever `out` is.
    shape = (left[1], right[2]) if len(left) == len(right) == 3 else ()
    if out is None:
        out = new_result(input, shape, input._spec.acl_dtype)
    else:
        require_output(out, out._spec.shape)
    if 0 in shape and broadcast_shapes(input.shape, shape) == shape:
        input = input.broadcast_to(shape)  # CANN wants it empty if the result is
    submit(call, input, *_operands(batch1, batch2), out)
    return out


@takes_any_operands("aclnnInplaceAddbmm", 3, written="input")
def _addbmm_in_place(
    input: Tensor, batch1: Tensor, batch2: Tensor, beta: float, alpha: float, cube_math_type: int
) -> Tensor:
    call = _call(input._card, "aclnnInplaceAddbmm", 0, beta, alpha, cube_math_type)
    require_output(input, input._spec.shape, "input")
    submit(call, input, *_operands(batch1, batch2))
    return input


def _operands(batch1: Tensor, batch2: Tensor) -> tuple[Tensor, Tensor]:
    """The batches in a form that CANN gets right.

    With a single left matrix, it may fold `input` into the product as a bias. It then adds that
    once per right matrix, or forgets it if the operands are empty. Equal batch counts avoid both.
    """
    if batch1._spec.format is not batch2._spec.format:
        batch1, batch2 = labelled_by_rank(batch1), labelled_by_rank(batch2)
    left, right = batch1._spec.shape, batch2._spec.shape
    if len(left) == len(right) == 3 and left[0] == 1 and left[2] == right[1]:
        if not left[2] and right[0] == 1:
            batch2 = batch2.broadcast_to((0, *right[1:]))
        if batch2.shape[0] != 1:
            batch1 = batch1.broadcast_to((batch2.shape[0], *left[1:]))
    return batch1, batch2


@cached_call
def _call(
    card: Card, name: str, outputs: int, beta: float, alpha: float, cube_math_type: int
) -> Call:
    factors = real_scalar("beta", beta), real_scalar("alpha", alpha)
    mode = cube_mode(cube_math_type)
    return Call(card, name, (TENSOR, TENSOR, TENSOR, *factors, *[TENSOR] * outputs, mode))
