"""Samples of aclnnConvTbc and aclnnConvTbcBackward."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.abi.status import Status
from aclnn_py.operators.convolution.samples import references
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    changed,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples


class TbcLayer(NamedTuple):
    name: str
    input: Shape
    weight: Shape
    pad: int = 0

    @property
    def output(self) -> Shape:
        return self.input[0] + 2 * self.pad + 1 - self.weight[0], self.input[1], self.weight[2]

    def forward(self, dtype: DTypeLike = "float32", mode: int = 0) -> Case:
        return valid(
            f"{self.name}, {dtype}, cubeMathType {mode}",
            self=tensor(self.input, dtype),
            weight=tensor(self.weight, dtype),
            bias=tensor(self.weight[2], dtype),
            pad=self.pad,
            output=tensor(self.output, dtype),
            cubeMathType=mode,
        )

    def backward(self, dtype: DTypeLike = "float32", mode: int = 0) -> Case:
        return valid(
            f"{self.name}, {dtype}, cubeMathType {mode}",
            self=tensor(self.output, dtype),
            input=tensor(self.input, dtype),
            weight=tensor(self.weight, dtype),
            bias=tensor(self.weight[2], dtype),
            pad=self.pad,
            cubeMathType=mode,
            gradInput=tensor(self.input, dtype),
            gradWeight=tensor(self.weight, dtype),
            gradBias=tensor(self.weight[2], dtype),
        )


PADDED = TbcLayer("padded", (7, 2, 4), (3, 4, 5), 1)
LONG_KERNEL = TbcLayer("a kernel longer than the input", (2, 2, 3), (5, 3, 4), 2)
TBC_LAYERS = (
    PADDED,
    TbcLayer("unpadded", (6, 3, 2), (2, 2, 3)),
    TbcLayer("one tap", (4, 2, 5), (1, 5, 3)),
    TbcLayer("one output step", (4, 2, 3), (4, 3, 2)),
    TbcLayer("padding past the kernel", (3, 1, 2), (2, 2, 1), 4),
)


@samples("aclnnConvTbc", references.conv_tbc)
def conv_tbc(chip: Chip) -> Iterator[Case]:
    for layer in TBC_LAYERS:
        yield layer.forward()
    for dtype, mode in itertools.product(dt.FLOATS, (2, 3, 4)):
        yield PADDED.forward(dtype, mode)
    yield TbcLayer("no input channels", (4, 2, 0), (2, 0, 3)).forward()
    yield TbcLayer("empty batch", (4, 0, 2), (2, 2, 3)).forward()
    base = PADDED.forward()
    yield retyped(base, 0, "a float16 bias", bias="float16")
    yield relabelled(base, 0, self="ND", weight="ND", output="ND")

    yield changed(base, NULL, "no bias", bias=None)
    yield retyped(base, INVALID, "mixed operands", weight="float16")
    yield relabelled(base, self="NCHW")
    yield changed(base, INVALID, "a short bias", bias=tensor(4))
    yield changed(base, INVALID, "channels differ", weight=tensor((3, 3, 5)))
    yield changed(base, INVALID, "a wrong output", pad=2)
    yield changed(LONG_KERNEL.forward(), INVALID, "the kernel must fit with one side's padding")
    yield retyped(base, INVALID, "an integer bias", bias="int32")
    yield retyped(base, INVALID, "float64", self="float64")
    yield reshaped(base, INVALID, "a matrix", self=(7, 4))
    yield reshaped(base, INVALID, "too few time steps", weight=(11, 4, 5))
    yield reshaped(base, INVALID, "an empty kernel", weight=(0, 4, 5))
    yield refused(base, "cubeMathType 5", cubeMathType=5)
    yield changed(PADDED._replace(pad=-1).forward(), Status.RUNTIME_ERROR, "negative pad")
    if chip.is_950:
        yield relabelled(base, bias="NCL")


@samples("aclnnConvTbcBackward", references.conv_tbc_backward)
def conv_tbc_backward(chip: Chip) -> Iterator[Case]:
    for layer in (*TBC_LAYERS, LONG_KERNEL):
        yield layer.backward()
    for dtype, mode in itertools.product(dt.FLOATS, range(4)):
        yield PADDED.backward(dtype, mode)
    base = PADDED.backward()
    yield retyped(
        base, 0, "mixed operands", self="float16", weight="bfloat16", gradWeight="bfloat16"
    )
    yield relabelled(base, 0, self="ND", weight="ND", gradInput="ND")
    yield retyped(
        base, INVALID if chip.is_950 else 0, "the 910B casts gradBias", gradBias="float16"
    )

    for name in ("gradInput", "gradWeight"):
        why = f"{name} is never cast"
        yield retyped(base, INVALID if chip.is_950 else LATE, why, **{name: "float16"})
    yield changed(base, NULL, "no bias", bias=None)
    yield changed(base, NULL, "no gradBias", gradBias=None)
    yield retyped(base, INVALID, "float64", input="float64")
    yield relabelled(base, input="NCHW")
    yield relabelled(base, bias="NCL")
    yield changed(TbcLayer("", (4, 0, 2), (2, 2, 3)).backward(), INVALID, "an empty self")
    yield changed(base, INVALID, "a rank-2 input", input=tensor((7, 8)))
    yield changed(base, INVALID, "channels differ", weight=tensor((3, 3, 5)))
    yield changed(base, INVALID, "a short bias", bias=tensor(4))
    yield changed(base, INVALID, "negative pad", pad=-1)
    yield changed(base, INVALID, "self does not match pad", pad=2)
    yield changed(base, INVALID, "gradWeight's shape", gradWeight=tensor((3, 5, 4)))
    yield changed(base, INVALID, "cubeMathType 4", cubeMathType=4)
    yield relabelled(base, gradInput="NCHW")
    yield relabelled(base, gradBias="NCL")
    yield changed(base, INVALID, "a rank-2 bias", bias=tensor((5, 1)))
    yield reshaped(base, INVALID, "a rank-2 gradInput", gradInput=(7, 8))
    hollow = TensorCase(TensorSpec((0, 1, 2), "float32", storage_shape=[8]))
    yield changed(TbcLayer("", (2, 1, 2), (3, 2, 2)).backward(), NULL, "an empty view", self=hollow)
