"""Samples of aclnnConvolutionBackward."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.operators.convolution.samples import references
from aclnn_py.operators.convolution.samples.layers import (
    EMPTY_BATCH,
    GROUPED,
    GROUPED_VOLUME,
    LAYERS,
    LINE,
    PLANE,
    TRANSPOSED,
    TRANSPOSED_VOLUME,
    VOLUME,
    Layer,
)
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
)
from aclnn_py.operators.kit.sampling.catalog import samples

_ONLY_INPUT = (True, False, False)


@samples("aclnnConvolutionBackward", references.convolution_backward)
def convolution_backward(chip: Chip) -> Iterator[Case]:
    for layer in LAYERS:
        yield layer.backward()
    for layer, dtype in itertools.product((LINE, VOLUME, GROUPED, TRANSPOSED), dt.FLOATS[1:]):
        yield layer.backward(dtype)
    for dtype, mode in itertools.product(dt.FLOATS, (1, 2, 3)):
        yield PLANE.backward(dtype, mode)
    for mask in itertools.product((False, True), repeat=3):
        yield TRANSPOSED.backward(mask=mask)
        names = ("gradInput", "gradWeight", "gradBias")
        unwanted = {name: None for name, bit in zip(names, mask, strict=True) if not bit}
        yield changed(PLANE.backward(mask=mask), 0, f"{list(unwanted)} NULL", **unwanted)
    yield from _mixed_dtypes(chip)
    yield from _bad_arguments()
    yield from _bad_shapes(chip)
    yield from _empty_calls(chip)
    yield from _kernel_limits(chip)
    yield from _eight_bit(chip)
    yield from _large_sizes(chip)


def _mixed_dtypes(chip: Chip) -> Iterator[Case]:
    half = PLANE.backward("float16")
    yield retyped(half, 0, "a float32 weight", weight="float32", gradWeight="float32")
    yield retyped(half, 0, "a bfloat16 input", input="bfloat16", gradInput="bfloat16")
    for name in ("gradInput", "gradWeight", "gradBias"):
        why = f"only the 910B casts {name}"
        yield retyped(half, INVALID if chip.is_950 else 0, why, **{name: "float32"})
    yield retyped(half, INVALID, "float64", gradOutput="float64")
    yield retyped(half, INVALID, "integers", weight="int8")


def _bad_arguments() -> Iterator[Case]:
    base = PLANE.backward()
    yield changed(base, 0, "biasSizes is not read", biasSizes=None)
    changes: list[tuple[int, str, dict[str, Any]]] = [
        (NULL, "no input", {"input": None}),
        (NULL, "no outputPadding", {"outputPadding": None}),
        (NULL, "a wanted output is NULL", {"gradWeight": None}),
        (NULL, "a short mask", {"outputMask": [True, True]}),
        (INVALID, "stride 0", {"stride": [1, 0]}),
        (INVALID, "one stride for two axes", {"stride": [1]}),
        (INVALID, "negative padding", {"padding": [-1, 0]}),
        (INVALID, "three paddings", {"padding": [1, 0, 0]}),
        (INVALID, "dilation 0", {"dilation": [0, 1]}),
        (INVALID, "outputPadding when not transposed", {"outputPadding": [1, 0]}),
        (INVALID, "no groups", {"groups": 0}),
        (INVALID, "groups that do not fit weight", {"groups": 2}),
        (INVALID, "cubeMathType 4", {"cubeMathType": 4}),
    ]
    for status, why, args in changes:
        yield changed(base, status, why, **args)
    why = "in 3-D, outputPadding must be below the stride"
    yield changed(TRANSPOSED_VOLUME.backward(), INVALID, why, outputPadding=[2, 1, 1])
    yield refused(TRANSPOSED.backward(), "negative outputPadding", outputPadding=[-1, 0])
    yield refused(base, "one dilation for two axes", dilation=[1])
    yield refused(base, "one outputPadding for two axes", outputPadding=[0])
    yield relabelled(base, input="NHWC")
    yield relabelled(base, weight="ND")
    yield relabelled(base, gradBias="NCL")
    yield relabelled(TRANSPOSED.backward(), LATE, gradBias="NCL")
    yield relabelled(LINE.backward(), 0, gradOutput="ND", input="ND", weight="ND")
    yield relabelled(LINE.backward(), LATE, gradInput="ND")


def _bad_shapes(chip: Chip) -> Iterator[Case]:
    base = PLANE.backward()
    yield changed(base, INVALID, "ranks differ", gradOutput=tensor((2, 6, 36)))
    yield changed(base, INVALID, "only gradOutput is empty", gradOutput=tensor((0, 6, 6, 6)))
    yield changed(base, INVALID, "gradInput's shape", gradInput=tensor((2, 4, 7, 6)))
    yield changed(base, INVALID, "gradBias's shape", gradBias=tensor(4))
    yield changed(base, LATE, "a wrong extent", gradOutput=tensor((2, 6, 6, 5)))
    yield changed(base, LATE, "a wrong batch", gradOutput=tensor((3, 6, 6, 6)))
    yield changed(VOLUME.backward(), INVALID, "a wrong depth", gradOutput=tensor((2, 3, 4, 5, 5)))
    yield reshaped(base, INVALID, "a matrix", input=(2, 4))
    yield reshaped(base, INVALID, "gradWeight's shape", gradWeight=(6, 4, 2, 3))
    yield reshaped(base, INVALID, "other channels", gradOutput=(2, 5, 6, 6), gradBias=(5,))
    hollow = TensorCase(TensorSpec((6, 0, 3, 2), "float32", storage_shape=[8]))
    yield refused(base, "an empty view as weight", weight=hollow, gradWeight=hollow)
    yield refused(VOLUME.backward(), "the kernel outgrows the input", dilation=[4, 1, 1])
    uneven = Layer("uneven depthwise", (1, 4, 5, 5), (6, 1, 3, 3), groups=4).backward()
    yield changed(uneven, LATE if chip.is_950 else INVALID, uneven.why)
    overshoot = Layer("outputPadding at the stride", (1, 2, 4), (2, 2, 2), 1, 0, 2, 1, True, 1)
    yield changed(overshoot.backward(), LATE, overshoot.name)


def _empty_calls(chip: Chip) -> Iterator[Case]:
    base = EMPTY_BATCH.backward()
    yield TRANSPOSED._replace(name="empty, transposed", input=(0, 4, 3, 4)).backward("float16")
    yield changed(base, INVALID, "an empty call reads biasSizes", biasSizes=None)
    yield changed(base, LATE, "the zeros are not reshaped", gradWeight=tensor((6, 4, 2, 3)))
    why = "the zero gradBias has weight's dtype"
    yield retyped(base, LATE, why, gradOutput="float16", gradBias="float16")
    late = INVALID if chip.is_950 else LATE
    yield retyped(base, late, "the zeros are not cast", gradWeight="float16")
    yield relabelled(LINE._replace(input=(0, 4, 9)).backward(), LATE, gradWeight="ND")
    yield reshaped(base, LATE, "the zero gradBias is not reshaped", gradBias=(5,))
    yield refused(base, "groups that do not divide weight", groups=4)
    yield reshaped(base, INVALID, "other channels", input=(0, 3, 6, 7))
    yield refused(base, "the kernel outgrows an empty input", dilation=[4, 1])
    transposed = TRANSPOSED._replace(input=(0, 4, 3, 4)).backward()
    yield reshaped(transposed, INVALID, "transposed, with no filters", weight=(0, 3, 3, 2))
    yield reshaped(transposed, INVALID, "transposed, with other channels", input=(0, 5, 3, 4))
    flat = Layer("no height", (2, 4, 0, 7), (6, 4, 1, 2), padding=(1, 0))
    yield flat.backward(mask=(False, True, False))
    yield changed(flat.backward(), INVALID, "gradInput of an input with no height")


def _kernel_limits(chip: Chip) -> Iterator[Case]:
    """Calls that only the 910B refuses."""
    limited = [
        (INVALID, GROUPED_VOLUME.backward(mode=2)),
        (LATE, VOLUME.backward(mode=2)),
        (LATE, TRANSPOSED_VOLUME.backward("bfloat16", 2, _ONLY_INPUT)),
        (LATE, VOLUME._replace(name="depth stride above the kernel", stride=(3, 1, 1)).backward()),
        (LATE, Layer("stride 64", (1, 1, 1, 66, 2), (1, 1, 1, 2, 1), (1, 64, 1)).backward()),
        (LATE, Layer("rows of 4097", (1, 1, 1, 1, 4097), (1, 1, 1, 1, 2)).backward()),
    ]
    for status, case in limited:
        yield changed(case, 0 if chip.is_950 else status, case.why)


def _large_sizes(chip: Chip) -> Iterator[Case]:
    many = Layer("65536 groups", (1, 65536, 3), (65536, 1, 2), groups=65536)
    yield changed(many.backward(), LATE, many.name)
    if chip.is_950:
        huge = Layer("a length past int32", (0, 1, 2**31), (1, 1, 2)).backward()
        repeated = tensor((1, 1, 2**31), strides=(0, 0, 0))
        short = tensor((1, 1, 2**31 - 1), strides=(0, 0, 0))
        yield changed(
            huge,
            LATE,
            huge.why,
            input=repeated,
            gradOutput=short,
            gradInput=None,
            outputMask=[False, True, False],
        )
        return
    for layer in (
        Layer(
            "256 zeros round gradOutput", (1, 1, 2, 2, 300), (1, 1, 1, 1, 3), dilation=(1, 1, 128)
        ),
        Layer("rows that overflow L1", (1, 2, 2, 20, 4096), (2, 2, 1, 5, 2)),
    ):
        yield changed(layer.backward(), LATE, layer.name)


def _eight_bit(chip: Chip) -> Iterator[Case]:
    only_input = TRANSPOSED.backward("hifloat8", mask=_ONLY_INPUT)
    status = 0 if chip.is_950 else INVALID
    yield replace(changed(only_input, status, "hifloat8 has no values here"), values=False)
    yield changed(PLANE.backward("hifloat8"), INVALID, "both gradients in 8 bits")
    plain = PLANE.backward("hifloat8", mask=_ONLY_INPUT)
    yield changed(plain, LATE if chip.is_950 else INVALID, "no 8-bit kernel", gradWeight=None)
    yield changed(
        TRANSPOSED.backward("hifloat8", mask=(False, False, True)),
        LATE if chip.is_950 else INVALID,
        "an 8-bit gradBias",
    )
    only_weight = changed(
        GROUPED.backward("hifloat8", mask=(False, True, False)), 0, "", gradInput=None
    )
    yield refused(only_weight, "an 8-bit gradWeight")
    yield retyped(only_weight, INVALID, "8 bits in groups", gradWeight="float32")
    yield retyped(only_weight, INVALID, "8 bits and 16", input="float16")
