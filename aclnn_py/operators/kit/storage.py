"""Tensors whose strides do not say where their elements are: FRACTAL_NZ and 4-bit dtypes.

FRACTAL_NZ holds a matrix as (columns / C0, rows / 16, 16, C0), padded with zeros. C0 is as many
elements as fill 32 bytes. Two 4-bit elements share a byte, the first in its low half.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.formats import Format, nz_shape, nz_width
from aclnn_py.abi.layout import Shape, contiguous_strides, is_contiguous
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, Operand
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, not_emulated

# The plain tensor that holds an operand, and what converts between the two, if they differ.
_Way: TypeAlias = tuple[Operand, Callable[[Any], Any] | None]

_EIGHT_TIMES_WIDER = {
    Format.FRACTAL_NZ_C0_2: Format.FRACTAL_NZ_C0_16,
    Format.FRACTAL_NZ_C0_4: Format.FRACTAL_NZ_C0_32,
}


def swapped(shape: Shape, axis: int = -2) -> Shape:
    return (*shape[:axis], shape[axis + 1], shape[axis], *shape[axis:][2:])


def is_transposed(tensor: TensorArg) -> bool:
    """Whether it is a view of contiguous matrices with their two axes swapped."""
    if tensor.rank < 2 or tensor.strides[-2:] != (1, tensor.shape[-2]):
        return False
    return is_contiguous(swapped(tensor.shape), swapped(tensor.strides))


def is_flipped(tensor: TensorArg) -> bool:
    """Whether it must be read as a transpose: a single row or column of ND need not."""
    return is_transposed(tensor) and (tensor.format.is_nz or not tensor.is_contiguous)


def viewed(tensor: TensorArg, shape: Shape, dtype: DType | None = None) -> TensorArg:
    """The tensor's memory as a contiguous ND tensor of that shape."""
    view = copy.copy(tensor)
    view.dtype = dtype or tensor.dtype
    view.offset = tensor.offset * tensor.dtype.bits // view.dtype.bits
    view.shape = view.storage_shape = shape
    view.strides, view.format = contiguous_strides(shape), Format.ND
    return view


def transposed(tensor: TensorArg, axis: int = -2) -> TensorArg:
    """The view with an axis and the next one swapped."""
    view = copy.copy(tensor)
    view.shape, view.strides = swapped(tensor.shape, axis), swapped(tensor.strides, axis)
    return view


def as_int4(tensor: TensorArg) -> TensorArg:
    """An int32 tensor as the eight int4 values that each element carries along its inner axis."""
    if tensor.dtype is not dt.INT32 or not tensor.rank:
        return tensor
    if is_flipped(tensor):
        return transposed(as_int4(transposed(tensor)))
    if not tensor.is_contiguous:
        raise not_emulated(f"int4 in {tensor.name}, whose strides are {tensor.strides},")
    view = viewed(tensor, (*tensor.shape[:-1], 8 * tensor.shape[-1]), dt.INT4)
    if tensor.format.is_private:
        view.format = _EIGHT_TIMES_WIDER.get(tensor.format, tensor.format)
        view.storage_shape = (*tensor.storage_shape[:-1], 8 * tensor.storage_shape[-1])
    return view


def tiled(matrices: Array, width: int) -> Array:
    *batch, strips, blocks, height, _ = nz_shape(matrices.shape, width)
    padded = np.zeros((*batch, blocks * height, strips * width), matrices.dtype)
    padded[..., : matrices.shape[-2], : matrices.shape[-1]] = matrices
    by_strip = padded.reshape(*batch, blocks * height, strips, width).swapaxes(-2, -3)
    return by_strip.reshape(*batch, strips, blocks, height, width)


def untiled(tiles: Array, rows: int, columns: int) -> Array:
    *batch, strips, blocks, height, width = tiles.shape
    # Each run of C0 elements is moved as one item, which is several times quicker.
    runs = tiles.reshape(*batch, strips, blocks * height, width).view(f"V{width * tiles.itemsize}")
    matrices = np.ascontiguousarray(runs[..., :rows, 0].swapaxes(-1, -2)).view(tiles.dtype)
    return matrices[..., :columns]


def packed(values: Array) -> Array:
    """The bytes of 4-bit values, along the last axis."""
    nibbles = values.astype(np.uint8) & np.uint8(15)
    return np.asarray(nibbles[..., ::2] | nibbles[..., 1::2] << np.uint8(4))


def unpacked(pairs: Array) -> Array:
    """The int8 values of bytes that hold int4, along the last axis."""
    signed = pairs.view(np.int8)
    values = np.empty((*pairs.shape, 2), np.int8)
    np.right_shift(signed << np.int8(4), np.int8(4), out=values[..., 0])
    np.right_shift(signed, np.int8(4), out=values[..., 1])
    return values.reshape(*pairs.shape[:-1], 2 * pairs.shape[-1])


def is_encoded(tensor: TensorArg) -> bool:
    return tensor.format.is_nz or tensor.dtype.bits == 4


def decoding(launch: Launch) -> Launch:
    """The launch, with a kernel that gets FRACTAL_NZ and 4-bit inputs as plain arrays.

    A 4-bit element arrives as an int8. Unless the kernel fills its outputs, it gives them so too.
    """
    readers = list(map(_reader, launch.reads))
    writers = [(out, None) if launch.fills_outputs else _writer(out) for out in launch.writes]
    if not any(convert for _, convert in (*readers, *writers)):
        return launch

    def kernel(*arrays: Any) -> Any:
        found = launch.kernel(*_converted(readers, arrays), *arrays[len(readers) :])
        if launch.fills_outputs:
            return None
        return _converted(writers, [found])[0] if len(writers) == 1 else _converted(writers, found)

    reads, writes = ([plain for plain, _ in each] for each in (readers, writers))
    return launch._replace(kernel=kernel, reads=reads, writes=writes)


def matrix_reader(batch: TensorArg) -> tuple[Operand, Callable[[Array, int], Array]]:
    """What to read for a batch of matrices, and what decodes one of them and no other."""
    plain, decode = _reader(batch)
    if decode is None:
        return plain, lambda array, number: array[number]
    one = copy.copy(batch)
    one.shape, one.strides = batch.shape[1:], batch.strides[1:]
    if one.format.is_nz:
        one.storage_shape = _tiles_shape(transposed(one) if is_flipped(one) else one)
    part, decode_one = _reader(one)
    assert isinstance(part, TensorArg)
    assert decode_one is not None
    shape = (batch.shape[0], *part.shape)
    return plain, lambda array, number: decode_one(array.reshape(shape)[number])


def _converted(ways: Sequence[_Way], arrays: Sequence[Any]) -> list[Any]:
    return [convert(x) if convert else x for (_, convert), x in zip(ways, arrays, strict=False)]


def _writer(out: Operand) -> _Way:
    if isinstance(out, TensorArg) and out.dtype.bits == 4 and not out.format.is_nz:
        return _bytes_of(out), lambda values: packed(np.ravel(values))
    if isinstance(out, TensorArg) and out.format.is_nz and out.is_contiguous and not _flaw(out):
        tiles = viewed(out, _tiles_shape(out))
        return tiles, lambda values: tiled(values, tiles.shape[-1])
    return out, None


def _bytes_of(tensor: TensorArg) -> TensorArg:
    if not tensor.is_contiguous or tensor.size % 2 or tensor.offset % 2:
        raise not_emulated(
            f"a view of {tensor.dtype}, {tensor.name}, that is not whole bytes in order"
        )
    return viewed(tensor, (tensor.size // 2,), dt.UINT8)


def _reader(operand: Operand) -> _Way:
    if operand is None:
        return None, None
    if not isinstance(operand, TensorArg):
        members: Any = list(map(_reader, operand))
        if not any(decode for _, decode in members):
            return operand, None
        return [plain for plain, _ in members], lambda arrays: _converted(members, arrays)
    if not is_encoded(operand) or (operand.format.is_nz and _flaw(operand)):
        return operand, None  # the launch refuses what is still encoded
    if is_flipped(operand):
        plain, decode = _contiguous_reader(transposed(operand))
        return plain, lambda array: decode(array).swapaxes(-1, -2)
    return _contiguous_reader(operand)


def _contiguous_reader(tensor: TensorArg) -> tuple[TensorArg, Callable[[Array], Array]]:
    if not tensor.format.is_nz:
        return _bytes_of(tensor), lambda pairs: unpacked(pairs).reshape(tensor.shape)
    tiles = viewed(tensor, _tiles_shape(tensor))
    if len(tensor.storage_shape) >= 4 and tiles.shape[-4:] != tensor.storage_shape[-4:]:
        chip_may_differ(
            f"{tensor.name} is stored as {tensor.storage_shape}, but is read as {tiles.shape}, "
            "so the result is probably not the one that you mean"
        )
    rows, columns = tensor.shape[-2:]
    if tensor.dtype.bits != 4:
        return tiles, lambda array: untiled(array, rows, columns)
    pairs = viewed(tiles, (*tiles.shape[:-1], tiles.shape[-1] // 2), dt.UINT8)
    return pairs, lambda array: unpacked(untiled(array, rows, -(-columns // 2)))[..., :columns]


def _tiles_shape(tensor: TensorArg) -> Shape:
    """Like CANN's products, this goes by the view and the dtype, and not by the storage shape."""
    return nz_shape(tensor.shape, nz_width(tensor.format, tensor.dtype.bits))


def _flaw(tensor: TensorArg) -> str:
    whole = transposed(tensor) if is_flipped(tensor) else tensor
    if whole.rank < 2 or not whole.is_contiguous:
        return f"has strides {tensor.strides}; it must be whole matrices, or their transposes"
    if math.prod(_tiles_shape(whole)) != math.prod(tensor.storage_shape):
        return f"is stored as {tensor.storage_shape}; it takes {_tiles_shape(whole)}"
    return ""


def require_tiles(tensor: TensorArg) -> None:
    """For a tensor in FRACTAL_NZ: that its storage is what its view needs."""
    if flaw := _flaw(tensor):
        raise Refusal(f"{tensor.name}, a {tensor} in {tensor.format}, {flaw}")
