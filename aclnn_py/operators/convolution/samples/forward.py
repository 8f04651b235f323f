"""Samples of aclnnConvolution."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.status import Status
from aclnn_py.operators.convolution.samples import references
from aclnn_py.operators.convolution.samples.backward import INVALID, NULL, relabelled, retyped
from aclnn_py.operators.convolution.samples.layers import (
    LAYERS,
    LINE,
    PLANE,
    TRANSPOSED,
    TRANSPOSED_VOLUME,
    Layer,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor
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
    yield relabelled(LINE.forward(), INVALID, "ND", "input", "output")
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
