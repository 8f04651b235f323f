"""The optional tensors of attention."""

from __future__ import annotations

from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import not_emulated


def present(tensor: TensorArg | None) -> TensorArg | None:
    """An optional tensor with no elements counts as absent."""
    return None if tensor is None or tensor.is_empty else tensor


def refuse_options(*tensors: TensorArg | None) -> None:
    for tensor in filter(None, map(present, tensors)):
        raise not_emulated(f"attention with {tensor.name}")
