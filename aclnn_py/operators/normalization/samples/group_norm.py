"""Group normalisation."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    RANK_9,
    accepted,
    by_position,
    changed,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.formulas import given_or
from aclnn_py.operators.kit.sampling.loops import known_values
from aclnn_py.operators.normalization.samples.shared import (
    ALL_THREE,
    LARGE_EPS,
    gradients,
    statistics_of,
)


def _group_norm(x: Array, gamma: Array, beta: Array) -> Array:
    mean, rstd = (np.repeat(each, 2, axis=1) for each in statistics_of(x, (2, 2, 1)))
    return np.asarray((x - mean) * rstd * gamma[:, None] + beta[:, None])


def _group_norm_reference(a: Arguments) -> Expected:
    out = _group_norm(a.self, given_or(a.gamma, np.ones((4,))), given_or(a.beta, np.zeros((4,))))
    mean, rstd = statistics_of(a.self, (2, 2))
    return {"out": cancelling(out), "meanOut": cancelling(mean), "rstdOut": cancelling(rstd)}


@samples("aclnnGroupNorm", _group_norm_reference)
def group_norm(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        x, affine, statistic = (tensor(shape, dtype) for shape in [(2, 4, 3), (4,), (2, 2)])
        case = by_position(
            "aclnnGroupNorm", "", x, affine, affine, 2, 4, 3, 2, LARGE_EPS, x, statistic, statistic
        )
        yield case
    yield accepted(case, "no gamma or beta", gamma=None, beta=None)
    yield refused(case, "groups that do not divide the channels", group=3)
    yield refused(case, "eps of zero", eps=0.0)
    yield refused(case, "HxW that is not the tensor's", HxW=4)
    yield refused(case, "float32 statistics", meanOut=tensor((2, 2)))
    yield from usual_faults(case, "self", "out")
    yield reshaped(case, self=(24,), out=(24,))
    yield reshaped(case, rstdOut=(4,))
    yield reshaped(case, beta=(2,))
    yield relabelled(case, out="ND")
    for format in ("FRACTAL_NZ", "NHWC"):
        yield relabelled(
            reshaped(case, self=(2, 4, 3, 1), out=(2, 4, 3, 1)), self=format, out=format
        )


def _group_norm_gradients(a: Arguments) -> Expected:
    if not a.input.size:
        return dict.fromkeys(["gradGammaOut", "gradBetaOut"] * a.chip.is_950, np.zeros(a.C))
    point = [a.input, given_or(a.gamma, np.ones((4,))), np.zeros(4)]
    names = ["gradInput", "gradGammaOut", "gradBetaOut"]
    return gradients(_group_norm, point, a.gradOut, names, a.outputMask, a.dtype_of("input"))


@samples("aclnnGroupNormBackward", _group_norm_gradients)
def group_norm_backward(chip: Chip) -> Iterator[Case]:
    x = known_values((2, 4, 3))

    def case_of(dtype: DTypeLike, of_weights: DTypeLike) -> Case:
        like, affine = tensor(x.shape, dtype), tensor((4,), of_weights)
        saved = [tensor_of(each, of_weights) for each in statistics_of(x, (2, 2))]
        inputs = like, tensor_of(x, dtype), *saved, affine
        return by_position(
            "aclnnGroupNormBackward", "", *inputs, 2, 4, 3, 2, ALL_THREE, like, affine, affine
        )

    yield from (case_of(dtype, dtype) for dtype in dt.FLOATS)
    yield changed(case_of("float16", "float32"), 0 if chip.is_950 else INVALID, "mixed precision")
    case = case_of("float32", "float32")
    yield accepted(case, "no gamma", gamma=None, outputMask=[True, False, False])
    yield refused(case, "a wanted output is missing", gradBetaOut=None)
    yield retyped(case, gradOut="float64")
    yield retyped(case, gamma="float16")
    yield changed(case_of("float32", "float16"), INVALID, "weights narrower than the input")
    yield reshaped(case, gradOut=RANK_9)
    for name in ("gradOut", "rstd", "gamma", "gradBetaOut"):
        yield reshaped(case, **{name: (5,)})
    empty = dict.fromkeys(["gradOut", "input", "gradInput"], tensor((0, 4, 3)))
    why = "an empty batch, for which only the 950 writes zeros"
    yield accepted(case, why, **empty, mean=tensor((0, 2)), rstd=tensor((0, 2)), N=0)
    unweighted = accepted(case, "", gamma=None, outputMask=[True, False, False])
    yield changed(unweighted, LATE, "negative sizes", C=-4, HxW=-3)
    if not chip.is_950:
        yield refused(case, "too many channels in a group", C=16004)
    yield from usual_faults(case, "input", "gradInput")
