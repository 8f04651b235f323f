"""The layouts of views: indexing, permuting, broadcasting and reshaping without a copy."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import layout
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec, as_int


class View(NamedTuple):
    shape: Shape
    strides: Shape
    offset: int


def index(spec: TensorSpec, key: Any) -> View:
    keys = list(key) if isinstance(key, tuple) else [key]
    for each in keys:
        is_integer = isinstance(each, int | np.integer) and not isinstance(each, bool)
        if not (is_integer or each is None or each is ... or isinstance(each, slice)):
            kind = type(each).__name__
            raise TypeError(f"a Tensor's indices are integers, slices, ... and None, not {kind}")
    ellipses = [position for position, each in enumerate(keys) if each is ...]
    spare = len(spec.shape) - sum(each is not None and each is not ... for each in keys)
    if spare < 0 or len(ellipses) > 1:
        raise IndexError(f"too many indices for a tensor of shape {spec.shape}")
    gap = ellipses[0] if ellipses else len(keys)
    keys[gap : gap + 1] = [slice(None)] * spare

    shape, strides, offset = [], [], spec.offset
    axes = iter(zip(spec.shape, spec.strides, strict=True))
    for each in keys:
        if each is None:
            shape.append(1)
            strides.append(1)
            continue
        size, stride = next(axes)
        if isinstance(each, slice):
            chosen = range(*each.indices(size))
            if chosen.step < 0:
                raise ValueError("CANN has no negative strides; reverse the array on the host")
            shape.append(len(chosen))
            strides.append(stride * chosen.step if len(chosen) > 1 else stride)
            offset += chosen.start * stride
        elif -size <= each < size:
            offset += int(each) % size * stride
        else:
            raise IndexError(f"index {each} is out of range for an axis of size {size}")
    return View(tuple(shape), tuple(strides), offset)


def permute(spec: TensorSpec, axes: Shape) -> View:
    rank = len(spec.shape)
    order = [as_int("an axis", axis, -rank, rank - 1) % rank for axis in axes]
    if sorted(order) != list(range(rank)):
        raise ValueError(f"axes is {axes}; it must name each of the {rank} axes once")
    shape = tuple(spec.shape[axis] for axis in order)
    return View(shape, tuple(spec.strides[axis] for axis in order), spec.offset)


def broadcast(spec: TensorSpec, shape: Shape) -> View:
    if layout.broadcast_shapes(spec.shape, shape) != shape:
        raise ValueError(f"shape {spec.shape} does not broadcast to {shape}")
    added = len(shape) - len(spec.shape)
    axes = zip(spec.shape, shape[added:], spec.strides, strict=True)
    strides = tuple(stride if old == size else 0 for old, size, stride in axes)
    return View(shape, (0,) * added + strides, spec.offset)


def reshape(spec: TensorSpec, shape: Shape) -> View:
    size = math.prod(spec.shape)
    known = math.prod(each for each in shape if each != -1)
    if shape.count(-1) == 1 and known:
        shape = tuple(size // known if each == -1 else each for each in shape)
    if math.prod(shape) != size or -1 in shape:
        raise ValueError(f"shape {spec.shape} cannot be reshaped to {shape}")
    if not layout.is_contiguous(spec.shape, spec.strides):
        raise ValueError("only a contiguous tensor can be reshaped without a copy")
    return View(shape, layout.contiguous_strides(shape), spec.offset)
