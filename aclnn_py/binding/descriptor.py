"""A tensor's description in the form that aclCreateTensor takes."""

from __future__ import annotations

import functools
import math
import struct

from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding.context import new


class Descriptor:
    """Made once for each layout, and shared by the tensors that have it."""

    __slots__ = ("arguments", "packed", "spec", "storage_nbytes")

    def __init__(self, spec: TensorSpec) -> None:
        self.spec = spec
        self.storage_nbytes = spec.acl_dtype.nbytes(math.prod(spec.storage_shape))
        # The same as words, to tell layouts apart quickly, and for _speedups/launch.c.
        head = len(spec.shape), spec.acl_dtype.code, spec.offset, spec.format
        words = (*head, len(spec.storage_shape), *spec.shape, *spec.strides, *spec.storage_shape)
        self.packed = struct.pack(f"{len(words)}q", *words)
        # All but the address. The spare element keeps a rank of 0 from being a NULL pointer.
        self.arguments = (
            new("int64_t[]", (*spec.shape, 0)),
            len(spec.shape),
            spec.acl_dtype.code,
            new("int64_t[]", (*spec.strides, 0)),
            spec.offset,
            int(spec.format),
            new("int64_t[]", (*spec.storage_shape, 0)),
            len(spec.storage_shape),
        )

    def require_inside_storage(self) -> None:
        """CANN lets an oversized contiguous view pass, and would read past the memory."""
        spec = self.spec
        end = layout.element_range(spec.shape, spec.strides, spec.offset)[1]
        if 0 not in spec.shape and end > math.prod(spec.storage_shape):
            raise ValueError(f"the view reaches element {end - 1}, past its storage: {spec}")


@functools.lru_cache(maxsize=1024)
def row_major(shape: Shape, dtype: DType, format: Format | None = None) -> Descriptor:
    return Descriptor(TensorSpec(shape, dtype, format))
