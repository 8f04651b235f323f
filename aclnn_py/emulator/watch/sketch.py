"""How a preflight runs a kernel: in earnest if its tensors are small, and otherwise not at all.

What a skipped kernel would have written is guessed. Small kernels also run on guesses, so that
the results agree with each other: counts add up, and a guessed loss is finite. Each byte's mark
(dropin/c/watch.c) says whether it was computed from true values alone.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable

import numpy as np

from aclnn_py.abi import relay
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.ffi import ffi
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.job import Access
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.refusal import Refusal

# Bytes, as in dropin/c/watch.c. Masks and indices steer the job, so they may be larger.
SMALL = 1 << 20
_SMALL_MASK = 16 << 20
# They write in place without reading. Any other kernel that fills a tensor in place may read it.
_OVERWRITING = ("Copy", "FillScalar", "FillTensor", "Zero", "One", "ZeroInplace")
_TRUE_AT_A_GUESS = ("aclnnAll", "aclnnEqual", "aclnnIsFinite", "aclnnIsClose", "aclnnReduceSum")


class Region:
    """The bytes from a view's first element to its last."""

    def __init__(self, native: Native, access: Access) -> None:
        self._native, self._allocation = native, access.allocation
        array = self.array = access.array
        self.name = access.name
        self._start = array.ctypes.data - access.allocation.bytes.ctypes.data
        reaches = [(size - 1) * step for size, step in zip(array.shape, array.strides, strict=True)]
        self._first = self._start + sum(min(reach, 0) for reach in reaches)
        self._length = sum(map(abs, reaches)) + array.itemsize
        steers = array.dtype.kind in "biu"
        self.is_small = max(self._length, array.nbytes) <= (_SMALL_MASK if steers else SMALL)

    def marks(self) -> Array:
        """An element's marks lie along a last axis. Registered host memory is always true."""
        array, address = self.array, self._native.marks_of(self._allocation.address)
        if not address:
            return np.ones(1, np.uint8)
        memory = ffi.buffer(ffi.cast("char*", address), self._allocation.bytes.size)
        shape, strides = (*array.shape, array.itemsize), (*array.strides, 1)
        return np.ndarray(shape, np.uint8, memory, self._start, strides)  # type: ignore[arg-type]

    def guess(self, operator: str, keeps_values: bool) -> None:
        """Floats are 1, which can be divided by. Indices are 0, and so are flags of trouble."""
        if not self.is_small:
            self._native.forget(self._allocation.address + self._first, self._length, True)
            return
        self.marks().fill(0)
        if not keeps_values:
            is_one = _is_float(self.array) or operator in _TRUE_AT_A_GUESS
            self.array[...] = int(is_one)


def sketch(
    native: Native,
    name: str,
    launch: Launch,
    accesses: list[Access],
    in_place: set[str],
    run: Callable[[], None] | None,
) -> bool:
    """Run or skip a kernel; with no `run`, skip it. The result is whether its outputs are true.

    `in_place` names the tensors that are both input and output.
    """
    regions = [Region(native, each) for each in accesses]
    outputs = [region for region, each in zip(regions, accesses, strict=True) if each.writes]
    if name.removeprefix("aclnnInplace").removeprefix("aclnnForeach") in _OVERWRITING:
        in_place = set()
    inputs = [
        region
        for region, each in zip(regions, accesses, strict=True)
        if not each.writes or (launch.fills_outputs and each.name in in_place)
    ]
    if run and all(region.is_small for region in regions):
        if all(region.marks().all() for region in inputs):
            run()
            for region in outputs:
                region.marks().fill(1)
            return True
        # A guess may well be an index out of range, or a matrix with no inverse.
        with contextlib.suppress(Refusal, ValueError, ArithmeticError, LookupError):
            run()
            relay.collect()
            for region in outputs:
                region.marks().fill(0)
                if _is_float(region.array):
                    region.array[region.array != region.array] = 1
            return False
        relay.collect()
    for region in outputs:
        region.guess(name, region.name in in_place)
    return False


def _is_float(array: Array) -> bool:
    """The kind of ml_dtypes' types is "V", as is that of raw bits, which have fields."""
    return array.dtype.kind not in "biu" and not array.dtype.names
