"""Samples of the paddings and their gradients. The references map each index on its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType, DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor, valid
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected

_SOURCE_INDEX: dict[str, Callable[[int, int], int]] = {
    "Reflection": lambda i, size: abs(i) if i < size else 2 * (size - 1) - i,
    "Replication": lambda i, size: min(max(i, 0), size - 1),
    "Circular": lambda i, size: i % size,
}
_INEXACT = (*dt.FLOATS, dt.FLOAT64, *dt.COMPLEXES)
_FLOAT8 = (dt.HIFLOAT8, dt.FLOAT8_E5M2, dt.FLOAT8_E4M3FN, dt.FLOAT8_E8M0)
_SIZES = (3, 4, 5)
_PADS = (2, 1, 0, 3, 1, 2)


def _sources(kind: str, shape: Shape, padding: Sequence[int]) -> tuple[Array, ...]:
    """For each element of the padded tensor, the index of the one that it copies."""
    axes = [list(range(size)) for size in shape]
    for k in range(len(padding) // 2):
        size = shape[-1 - k]
        positions = range(-padding[2 * k], size + padding[2 * k + 1])
        axes[-1 - k] = [_SOURCE_INDEX[kind](i, size) for i in positions]
    return np.ix_(*axes)


def _padded(shape: Shape, padding: Sequence[int]) -> Shape:
    growth = [sum(padding[2 * k : 2 * k + 2]) for k in reversed(range(len(shape)))]
    return tuple(size + more for size, more in zip(shape, growth, strict=True))


def _forward_dtypes(kind: str, chip: Chip) -> Sequence[DType]:
    if kind == "Circular":
        return (*dt.FLOATS, dt.INT32, dt.INT8)
    if chip.is_950:
        return (*_INEXACT, *dt.INTEGERS, dt.BOOL, *dt.WIDE_UNSIGNED, *_FLOAT8)
    return (*_INEXACT, *dt.INTEGERS, *([dt.BOOL] if kind == "Reflection" else []))


def _common(
    call: Callable[..., Case], kind: str, axes: int, chip: Chip, dtypes: Sequence[DType]
) -> Iterator[Case]:
    sizes, pads = _SIZES[-axes:], _PADS[: 2 * axes]
    for dtype in dtypes:
        yield call((2, 2, *sizes), pads, dtype)
    yield call((2, *sizes), pads)
    yield call((2, *sizes), (0,) * 2 * axes)
    yield call((1, 1, *(9,) * axes), (8,) * 2 * axes)
    yield call((0, 2, *sizes), pads)
    if kind != "Circular" and chip.is_950 and axes == 3:
        yield call((2, *sizes), (-1, 3, 2, -2, -1, -1))
    plain = call((2, 2, *sizes), pads)
    yield changed(plain, 161002, "too few pads", padding=list(pads[1:]))
    yield changed(plain, 161002, "the pads do not give that shape", padding=[1] * 2 * axes)
    yield changed(plain, 161002, "dtypes differ", self=tensor((2, 2, *sizes), "float16"))
    yield changed(plain, 161002, "formats differ", self=tensor((2, 2, *sizes), format="NHWC"))
    yield changed(call(sizes, pads), 161002, "no channel axis")
    yield changed(call((2, 0, *sizes), pads), 161002, "no channels")
    if kind == "Reflection":
        yield changed(call((2, *sizes), (5, *pads[1:])), 161002, "a pad as large as its axis")
    if call is _forward or (kind, axes) != ("Circular", 3):
        yield changed(plain, 161001, "no padding", padding=None)


def _forward(shape: Shape, padding: Sequence[int], dtype: DTypeLike = "float32") -> Case:
    return valid(
        f"{dtype} {shape} by {padding}",
        self=tensor(shape, dtype),
        padding=list(padding),
        out=tensor(_padded(shape, padding), dtype),
    )


def _backward(shape: Shape, padding: Sequence[int], dtype: DTypeLike = "float32") -> Case:
    return valid(
        f"{dtype} {shape} by {padding}",
        gradOutput=tensor(_padded(shape, padding), dtype),
        self=tensor(shape, dtype),
        padding=list(padding),
        gradInput=tensor(shape, dtype),
    )


def _declare(kind: str, axes: int) -> None:
    def gathered(args: Arguments) -> Expected:
        return {"out": Exact(args.self[_sources(kind, args.self.shape, args.padding)])}

    def scattered(args: Arguments) -> Expected:
        sums, squares = np.zeros_like(args.self), np.zeros(args.self.shape)
        if args.gradOutput.size:
            sources = _sources(kind, args.self.shape, args.padding)
            np.add.at(sums, sources, args.gradOutput)
            np.add.at(squares, sources, np.abs(args.gradOutput) ** 2)
        # Only the float32 sum's error grows with the terms; 16-bit results are rounded once.
        is_narrow = args.dtype_of("self").bits == 16
        scale = np.sqrt(squares) * (2.0**-9 if is_narrow else 1)
        return {"gradInput": Close(sums, 3**axes, scale=scale)}

    @samples(f"aclnn{kind}Pad{axes}d", gathered)
    def forward(chip: Chip) -> Iterator[Case]:
        yield from _common(_forward, kind, axes, chip, _forward_dtypes(kind, chip))

    @samples(f"aclnn{kind}Pad{axes}dBackward", scattered)
    def backward(chip: Chip) -> Iterator[Case]:
        yield from _common(
            _backward, kind, axes, chip, dt.FLOATS if kind == "Circular" else _INEXACT
        )
        shape, pads = (2, 2, *_SIZES[-axes:]), _PADS[: 2 * axes]
        plain, wider = _backward(shape, pads), (2, 3, *shape[2:])
        yield changed(plain, 161002, "gradInput is not like self", gradInput=tensor(wider))
        yield changed(plain, 561103, "channels differ", gradOutput=tensor(_padded(wider, pads)))
        yield changed(_backward(shape, pads, "int32"), 161002, "integers")
        if axes == 2 and kind != "Circular":
            yield changed(
                _backward((1, 9, 9), (8,) * 4, "bfloat16"), 161002, "bfloat16, large pads"
            )
        if axes == 3 and kind != "Circular" and chip.is_950:
            yield changed(_backward(shape, (-6, 4, 0, 0, 0, 0)), 561103, "a crop past the axis")


for _kind in _SOURCE_INDEX:
    for _axes in (2, 3) if _kind == "Circular" else (1, 2, 3):
        _declare(_kind, _axes)


def _framed(args: Arguments) -> Expected:
    value = args.value != 0 if args.out.dtype == np.bool_ else args.value
    out = np.zeros_like(args.out) if not value else np.full_like(args.out, value)
    befores = [*args.pad[::2], *[0] * out.ndim][: out.ndim][::-1]
    for index in np.ndindex(args.self.shape):
        moved = tuple(i + before for i, before in zip(index, befores, strict=True))
        if all(0 <= i < size for i, size in zip(moved, out.shape, strict=True)):
            out[moved] = args.self[index]
    return {"out": Exact(out)}


@samples("aclnnConstantPadNd", _framed)
def constant_pad(chip: Chip) -> Iterator[Case]:
    def call(shape: Shape, pad: Shape, dtype: DType = dt.FLOAT32) -> Case:
        out = tensor(_padded(shape, pad), dtype)
        value = 0 if dtype in _FLOAT8 else 3
        why = f"{dtype} {shape} by {pad}"
        return valid(why, self=tensor(shape, dtype), pad=list(pad), value=value, out=out)

    for dtype in (*_INEXACT, *dt.INTEGERS, dt.BOOL, *dt.WIDE_UNSIGNED, *(_FLOAT8 * chip.is_950)):
        yield call((2, 3, 4), (1, 2, 0, 1), dtype)
    yield call((2, 3, 4), (-1, 2, 1, -2, 1, 1))
    yield call((2, 3), ())
    yield call((2, 0), (1, 1))
    plain = call((2, 3), (1, 1))
    yield changed(plain, 161001, "no value", value=None)
    yield changed(plain, 161002, "an odd number of pads", pad=[1, 1, 0])
    yield changed(plain, 161002, "more pads than axes", pad=[1, 1, 0, 0, 0, 0])
    yield changed(plain, 161002, "out has another shape", out=tensor((2, 4)))
    yield changed(call((2, 3), (-4, 3)), 161002, "a crop past the axis")
    yield changed(call((2, 3), (-3, 0, 1, 0)), 161002, "an emptied axis beside a positive pad")
