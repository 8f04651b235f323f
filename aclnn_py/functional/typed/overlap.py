"""Launches whose output shares its memory with an input."""

from __future__ import annotations

from aclnn_py.abi.layout import element_range
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional.staging import new_result, submit
from aclnn_py.functional.typed.operands import cached_call


def submit_apart(call: Call, *tensors: Tensor) -> None:
    """Like `submit`. If the last tensor overlaps another in part, it is written by way of a copy.

    A kernel works in tiles on many cores, and would overwrite values before it has read them.
    """
    *inputs, out = tensors
    for tensor in inputs:
        if _overlap_in_part(tensor, out):
            break
    else:
        submit(call, *tensors)
        return
    result = new_result(out, out.shape, out.spec.acl_dtype).with_format(out.format)
    submit(call, *inputs, result)
    submit(_copy_call(out._card), out, result)


def _overlap_in_part(first: Tensor, second: Tensor) -> bool:
    # Two Storage objects can share memory, as those of two torch_npu views do.
    one, other = first._storage, second._storage
    if one.address >= other.address + other.nbytes or other.address >= one.address + one.nbytes:
        return False
    if first is second or (one.address == other.address and first.spec == second.spec):
        return False
    (start, stop), (other_start, other_stop) = _byte_range(first), _byte_range(second)
    return start < other_stop and other_start < stop


def _byte_range(tensor: Tensor) -> list[int]:
    ends = element_range(tensor.shape, tensor.strides, tensor.offset)
    return [tensor._storage.address + tensor.spec.acl_dtype.nbytes(end) for end in ends]


@cached_call
def _copy_call(card: Card) -> Call:
    return Call(card, "aclnnInplaceCopy", (TENSOR, TENSOR))
