"""An output that shares only part of its memory with an input."""

from __future__ import annotations

from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import chip_may_differ


def warn_of_partial_overlap(out: TensorArg, *inputs: TensorArg) -> None:
    """For an operator of one kernel. It works on contiguous tensors where they lie."""
    if not out.address:
        return
    written = _bytes_of(out)
    for tensor in inputs:
        read = _bytes_of(tensor)
        overlaps = read.start < written.stop and written.start < read.stop
        if overlaps and read != written and tensor.is_contiguous and out.is_contiguous:
            chip_may_differ(
                f"{out.name} overlaps {tensor.name} in part, so the chip may overwrite values "
                "before it has read them. The emulator reads them all first"
            )
            return


def _bytes_of(tensor: TensorArg) -> range:
    start = tensor.address + tensor.dtype.nbytes(tensor.offset)
    return range(start, start + tensor.dtype.nbytes(tensor.size))
