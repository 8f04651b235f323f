"""Checks that many operators share. Each names the argument, its value and the rule.

They skip tensors that are None, and refuse with 161002 unless given another status.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape, broadcast_shapes
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import can_cast
from aclnn_py.operators.kit.refusal import Refusal

MAX_RANK = 8
NULL = Status.PARAM_NULLPTR
INVALID = Status.PARAM_INVALID
# What CANN returns when it has no check of its own and fails further into phase one.
LATE = Status.INNER_NULLPTR
# An operator whose entry point CANN generates has its shapes and settings judged by its tiling.
TILING = Status.INNER_TILING_ERROR


def one_of(choices: Iterable[object]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def cann_says(phrase: str) -> str:
    """The end of a message, where programs and tests that run on chips look for CANN's words."""
    return f" [CANN: {phrase}]"


def _present(tensors: Iterable[TensorArg | None]) -> list[TensorArg]:
    return [tensor for tensor in tensors if tensor is not None]


def require(condition: object, message: str, status: int = INVALID) -> None:
    if not condition:
        raise Refusal(message, status)


def require_dtype(
    allowed: Sequence[DType], *tensors: TensorArg | None, status: int = INVALID
) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.dtype not in allowed:
            if not allowed:
                raise Refusal("this chip does not have the operator", status)
            message = f"{tensor.name} is {tensor.dtype}; it must be {one_of(allowed)}"
            if tensor.dtype is dt.FLOAT64 and dt.FLOAT32 in allowed:
                message += " (cast it with .astype(np.float32))"
            raise Refusal(message, status)


def require_same_dtype(*tensors: TensorArg | None, status: int = INVALID) -> None:
    _require_same("dtype", _present(tensors), status)


def require_same_shape(*tensors: TensorArg | None, status: int = INVALID) -> None:
    _require_same("shape", _present(tensors), status)


def require_same_format(*tensors: TensorArg | None, status: int = INVALID) -> None:
    _require_same("format", _present(tensors), status)


def _require_same(attribute: str, tensors: Sequence[TensorArg], status: int) -> None:
    for tensor in tensors[1:]:
        wanted, found = getattr(tensors[0], attribute), getattr(tensor, attribute)
        if found != wanted:
            raise Refusal(
                f"{tensors[0].name} is {wanted} and {tensor.name} is {found}; "
                f"their {attribute}s must match",
                status,
            )


def require_shape(shape: Shape, *tensors: TensorArg | None, status: int = INVALID) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.shape != shape:
            raise Refusal(f"{tensor.name} is {tensor.shape}; it must be {shape}", status)


def require_shape_among(
    shapes: Sequence[Shape], *tensors: TensorArg | None, status: int = INVALID
) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.shape not in shapes:
            allowed = one_of(dict.fromkeys(shapes))
            raise Refusal(f"{tensor.name} is {tensor.shape}; it must be {allowed}", status)


def require_size(size: int, *tensors: TensorArg | None, status: int = INVALID) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.size != size:
            raise Refusal(f"{tensor.name} is {tensor.shape}; it must hold {size} elements", status)


def require_output(wanted: Output, *tensors: TensorArg | None, status: int = INVALID) -> None:
    """Exactly the dtype and the shape that the operator's rule gives."""
    require_dtype((wanted.dtype,), *tensors, status=status)
    require_shape(wanted.shape, *tensors, status=status)


def require_rank(ranks: Sequence[int], *tensors: TensorArg | None, status: int = INVALID) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.rank not in ranks:
            message = f"{tensor.name} is {tensor.shape}; its rank must be {one_of(ranks)}"
            raise Refusal(message, status)


def require_max_rank(*tensors: TensorArg | None, limit: int = MAX_RANK) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.rank > limit:
            raise Refusal(f"{tensor.name} has {tensor.rank} dimensions; the limit is {limit}")


def require_format(
    allowed: Sequence[Format], *tensors: TensorArg | None, status: int = INVALID
) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.format not in allowed:
            message = f"{tensor.name} has format {tensor.format}; it must be {one_of(allowed)}"
            raise Refusal(message, status)


def require_plain_format(*tensors: TensorArg | None) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.format.is_private:
            raise Refusal(f"{tensor.name} has the private format {tensor.format}; use ND")


def require_castable(dtype: DType, out: TensorArg) -> None:
    if not can_cast(dtype, out.dtype):
        message = f"the result is {dtype}, which cannot be cast to {out.name}'s {out.dtype}"
        raise Refusal(message + cann_says("result type can't be cast to the desired output type"))


def broadcast_shape(*tensors: TensorArg | None) -> Shape:
    """The shape that the tensors broadcast to, or a refusal."""
    present = _present(tensors)
    shape = broadcast_shapes(*(tensor.shape for tensor in present))
    if shape is None:
        shapes = " and ".join(f"{tensor.name} is {tensor.shape}" for tensor in present)
        raise Refusal(f"{shapes}; they do not broadcast")
    return shape


def axis_of(tensor: TensorArg, dim: int, name: str = "dim") -> int:
    """`dim` counted from the front, or a refusal. A 0-d tensor counts as having one axis."""
    rank = max(tensor.rank, 1)
    if not -rank <= dim < rank:
        limits = f"[{-rank}, {rank - 1}]"
        phrase = f"Dimension out of range (expected to be in range of {limits}, but got {dim})"
        raise Refusal(
            f"{name} is {dim}, but {tensor.name} is {tensor.shape}; "
            f"it must be in {-rank}..{rank - 1}{cann_says(phrase)}"
        )
    return dim % rank


def require_one_element(*tensors: TensorArg) -> None:
    for tensor in tensors:
        require(tensor.size == 1, f"{tensor.name} is {tensor.shape}; it must hold one value")
