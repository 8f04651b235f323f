"""Samples of aclnnConvolution."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.status import Status
from aclnn_py.operators.convolution.samples import references
from aclnn_py.operators.convolution.samples.layers import (
    LAYERS,
    LINE,
    PLANE,
    TRANSPOSED,
    TRANSPOSED_VOLUME,
    VOLUME,
    Layer,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    accepted,
    changed,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples


@samples("aclnnConvolution", references.convolution)
def convolution(chip: Chip) -> Iterator[Case]:
    for layer in LAYERS:
        yield layer.forward()
    for layer, dtype in itertools.product((LINE, TRANSPOSED), dt.FLOATS[1:]):
        yield layer.forward(dtype)
    for dtype, mode in itertools.product(dt.FLOATS, (2, 3, 4)):
        yield PLANE.forward(dtype, mode)
    yield LINE._replace(name="two paddings in 1-D", padding=(2, 0)).forward()
    yield Layer("outputPadding below dilation", (1, 2, 4), (2, 2, 2), 1, 0, 2, 1, True, 1).forward()
    base = PLANE.forward()
    yield changed(base, 0, "no bias and no outputPadding", bias=None, outputPadding=None)
    yield retyped(base, 0, "mixed dtypes", input="float16", output="bfloat16")

    yield changed(base, NULL, "no weight", weight=None)
    yield changed(TRANSPOSED.forward(), NULL, "transposed, no outputPadding", outputPadding=None)
    yield retyped(base, INVALID, "float64", input="float64")
    yield relabelled(LINE.forward(), input="ND", output="ND")
    yield changed(base, INVALID, "a short bias", bias=tensor(4))
    yield changed(base, INVALID, "one stride for two axes", stride=[1])
    yield changed(base, INVALID, "stride 0", stride=[0, 1])
    yield changed(base, INVALID, "groups that do not fit weight", groups=2)
    yield changed(base, INVALID, "the kernel outgrows the input", dilation=[4, 1])
    yield changed(base, INVALID, "a wrong output", output=tensor((2, 6, 6, 7)))
    yield changed(base, INVALID, "cubeMathType 5", cubeMathType=5)
    yield changed(TRANSPOSED.forward(), INVALID, "too much outputPadding", outputPadding=[2, 0])
    no_channels = Layer("no channels", (2, 0, 5), (3, 0, 2)).forward()
    yield changed(no_channels, INVALID, "an empty input needs an empty output")
    why = "no transposed kernel widens its output"
    yield retyped(TRANSPOSED.forward("float16"), Status.RUNTIME_ERROR, why, output="float32")
    cropped = TRANSPOSED_VOLUME._replace(input=(1, 2, 2, 4, 2), padding=(1, 3, 1)).forward()
    yield changed(cropped, 0 if chip.is_950 else INVALID, "transposed padding past the kernel")
    yield from _bad_arguments()
    yield from _bad_transposed_calls(chip)
    yield from _kernel_limits(chip)


def _bad_arguments() -> Iterator[Case]:
    base = PLANE.forward()
    yield retyped(base, INVALID, "an integer bias", bias="int32")
    yield reshaped(base, INVALID, "a matrix", input=(2, 4))
    yield reshaped(base, INVALID, "ranks differ", weight=(6, 4, 3))
    yield reshaped(base, INVALID, "an empty kernel", weight=(6, 4, 0, 2))
    yield relabelled(base, bias="NHWC")
    yield relabelled(VOLUME.forward(), output="NDHWC")
    yield refused(base, "no groups", groups=0)
    yield refused(base, "groups that do not divide the filters", groups=4)
    yield refused(base, "dilation 0", dilation=[0, 1])
    yield refused(base, "one dilation for two axes", dilation=[1])
    yield refused(base, "three paddings", padding=[1, 0, 0])


def _bad_transposed_calls(chip: Chip) -> Iterator[Case]:
    base = TRANSPOSED.forward()
    yield refused(base, "one outputPadding for two axes", outputPadding=[0])
    yield reshaped(base, INVALID, "transposed, with other channels", input=(2, 5, 3, 4))
    yield reshaped(
        base, INVALID, "transposed, with no channels", input=(2, 0, 3, 4), weight=(0, 3, 3, 2)
    )
    yield refused(base, "padding crops more than the result", padding=[9, 0])
    yield reshaped(base, INVALID, "transposed, with an empty kernel", weight=(4, 3, 0, 2))


def _kernel_limits(chip: Chip) -> Iterator[Case]:
    many = Layer("65536 groups", (1, 65536, 3), (65536, 1, 2), groups=65536)
    yield changed(many.forward(), Status.RUNTIME_ERROR if chip.is_950 else LATE, many.name)
    yield changed(LINE._replace(padding=-1).forward(), Status.RUNTIME_ERROR, "negative padding")
    if chip.is_950:
        yield retyped(PLANE.forward(), LATE, "8 bits and 32", input="hifloat8")
        yield retyped(
            TRANSPOSED.forward(),
            INVALID,
            "8 bits, transposed, with a bias",
            input="hifloat8",
            weight="hifloat8",
        )


@samples("aclnnConvDepthwise2d", references.depthwise)
def conv_depthwise2d(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType, images: int = 2) -> Case:
        args = Layer("", (images, 3, 7, 8), (6, 1, 3, 2), (2, 1), 1, (1, 2), 3).forward(dtype).args
        shared = ("weight", "bias", "stride", "padding", "dilation", "cubeMathType")
        return valid(
            self=args["input"],
            kernelSize=[3, 2],
            out=args["output"],
            **{name: args[name] for name in shared},
        )

    yield from sweep(make, dt.FLOATS)
    base = make(dt.FLOAT32)
    yield accepted(base, "no bias", bias=None)
    yield make(dt.FLOAT32, images=0)
    yield retyped(base, INVALID, "mixed dtypes", bias="float16")
    yield reshaped(base, INVALID, "no batch axis", self=(3, 7, 8))
    yield reshaped(base, INVALID, "filters over two channels", weight=(6, 2, 3, 2))
    yield refused(base, "another kernelSize", kernelSize=[2, 3])
