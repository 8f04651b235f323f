"""Maximum pooling with sliding windows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    absent,
    by_position,
    changed,
    faulty,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    unemulated,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Holds
from aclnn_py.operators.kit.sampling.loops import known_values
from aclnn_py.operators.pooling.samples.shared import (
    DILATED,
    PLANES,
    VOLUMES,
    Geometry,
    maxima_of,
    routed,
    sliding_ranges,
)


def _mask(geometry: Geometry, indices: Array) -> Array:
    """The 910B's record of the maxima: int32 indices at the start of an int8 buffer."""
    taps = math.prod(np.broadcast_to(geometry.kernel, 2))
    width = 32 * (math.ceil(math.prod(indices.shape[-2:]) / 16) + 1)
    mask = np.zeros((*indices.shape[:-2], taps, width), np.int8)
    if taps > 1:
        mask.ravel().view(np.int32)[: indices.size] = indices.ravel()
    return mask


def _declare_max_pool(op: str, backward_op: str, axes: int, narrow_backward: bool = False) -> None:
    has_mask = op.endswith("Mask")

    def geometry_of(a: Arguments) -> Geometry:
        return Geometry(a.self.shape, a.kernelSize, a.stride, a.padding, a.ceilMode, a.dilation[0])

    def reference(a: Arguments) -> Expected:
        values, indices = maxima_of(a.self, sliding_ranges(geometry_of(a), axes))
        if not has_mask:
            return {"out": Exact(values), "indices": Exact(indices)}
        raw = indices.astype(np.int32).tobytes() if a.kernelSize != [1] else b""
        return {
            "out": Exact(values),
            "indices": Holds(
                "starts with the int32 indices", lambda mask: mask.tobytes().startswith(raw)
            ),
        }

    def backward_reference(a: Arguments) -> Expected:
        return {"gradInput": routed(a.gradOutput, a.self, sliding_ranges(geometry_of(a), axes))}

    def case_of(name: str, geometry: Geometry, dtype: DTypeLike) -> Case:
        x = known_values(geometry.shape)
        values, indices = maxima_of(x, sliding_ranges(geometry, axes))
        record = (
            tensor_of(_mask(geometry, indices), "int8") if has_mask else tensor_of(indices, "int32")
        )
        options = *geometry[1:4], [geometry.dilation], geometry.ceil_mode
        pooled = tensor(values.shape, dtype)
        if name == op:
            blank = tensor(record.spec.shape, record.spec.acl_dtype)
            return by_position(name, "", tensor_of(x, dtype), *options, pooled, blank)
        return by_position(
            name, "", pooled, tensor_of(x, dtype), record, *options, tensor(x.shape, dtype)
        )

    def sampler(name: str, out: str, chip: Chip) -> Iterator[Case]:
        geometries = PLANES if axes == 2 else VOLUMES
        case = case_of(name, geometries[0], "float32")
        if has_mask and chip.is_950:
            yield absent(case)
            return
        for geometry, dtype in zip(geometries, dt.FLOATS, strict=True):
            is_refused = (
                narrow_backward and name != op and not chip.is_950 and dtype is not dt.FLOAT32
            )
            yield changed(case_of(name, geometry, dtype), INVALID * is_refused, str(dtype))
        dilated = case_of(name, DILATED._replace(shape=DILATED.shape[: axes + 2]), "float32")
        yield changed(dilated, 0 if chip.is_950 else INVALID, "dilation")
        yield refused(case, "padding beyond half of the kernel", padding=[2])
        yield refused(case, "a stride of zero", stride=[0])
        yield refused(case, "four sizes", kernelSize=[3] * 4)
        yield refused(case, "a kernel larger than the input", kernelSize=[30])
        shape = geometries[0].shape
        yield reshaped(case, self=(3, 3))
        yield reshaped(case, self=(1, 0, *shape[2:]))
        yield relabelled(case, self="FRACTAL_NZ")
        yield unemulated(relabelled(case, self="NHWC" if axes == 2 else "NDHWC"), "channels last")
        yield retyped(case, **{out: "float16"})
        yield reshaped(case, indices=(1,) * len(shape))
        if chip.is_950:
            options = {"kernelSize": [2], "dilation": [4], "padding": [1]}
            yield unemulated(case, "a window of padding", self=tensor((3,) * len(shape)), **options)
        if name != op and axes == 3 and not chip.is_950:
            vast = (1, 1, *[2**11] * 3)
            one = tensor((1,) * 5)
            yield refused(
                case,
                "more than int32 counts",
                gradOutput=one,
                self=tensor(vast),
                kernelSize=[2**11],
                stride=[],
                padding=[0],
            )
        if name != op and not has_mask:
            beyond = tensor(case.args["indices"].spec.shape, "int32", between=(99, 100))
            yield faulty(case, "an index beyond the input", indices=beyond)
        yield refused(case, "float indices", indices=tensor(case.args["indices"].spec.shape))
        yield from usual_faults(case, "self", out)

    samples(op, reference)(partial(sampler, op, "out"))
    samples(backward_op, backward_reference)(partial(sampler, backward_op, "gradInput"))


_declare_max_pool("aclnnMaxPool2dWithMask", "aclnnMaxPool2dWithMaskBackward", 2)
_declare_max_pool(
    "aclnnMaxPool2dWithIndices", "aclnnMaxPool2dWithIndicesBackward", 2, narrow_backward=True
)
_declare_max_pool("aclnnMaxPool3dWithArgmax", "aclnnMaxPool3dWithArgmaxBackward", 3)
