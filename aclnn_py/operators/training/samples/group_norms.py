"""Group normalisation with a Swish."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    changed,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.formulas import backward_of, logistic
from aclnn_py.operators.training.samples.layer_norms import normalized, through_norm


def _affine(call: Arguments, standard: Array) -> Any:
    channels_last = np.moveaxis(standard, 1, -1) * (1 if call.gamma is None else call.gamma)
    return np.moveaxis(channels_last + (0 if call.beta is None else call.beta), -1, 1)


def _forward(call: Arguments, x: Array, scale: float | None, out: str) -> Expected:
    if not x.size:
        return {
            "meanOut": np.zeros(call.meanOut.shape),
            "rstdOut": np.full(call.meanOut.shape, np.nan),
        }
    standard, mean, rstd = normalized(x.reshape(*call.meanOut.shape, -1), 1, call.eps)
    result = _affine(call, standard.reshape(x.shape))
    result = result if scale is None else result * logistic(scale * result)
    return {
        out: cancelling(result),
        "meanOut": cancelling(mean[..., 0]),
        "rstdOut": cancelling(rstd[..., 0]),
    }


def _maker(
    alike: str, affine: str, statistics: str, count: str, **settings: Any
) -> Callable[..., Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (2, 6, 5), groups: int = 3) -> Case:
        per_group = tensor((shape[0], groups), dtype, between=(0.25, 1))
        kinds = [
            (alike, tensor(shape, dtype)),
            (affine, tensor(shape[1:2], dtype)),
            (statistics, per_group),
        ]
        tensors = {name: each for names, each in kinds for name in names.split()}
        return valid(f"{shape} in {groups} groups", **tensors, **{count: groups}, **settings)

    return make


def _cases(make: Callable[..., Case], status: int) -> Iterator[Case]:
    usual = make()
    yield from sweep(make, dt.FLOATS)
    yield make(shape=(2, 6))
    yield make(shape=(1, 3, 2, 4))
    yield changed(make(groups=4), status, "uneven groups")
    yield changed(make(shape=(6,)), status, "one axis")
    for name, value in usual.args.items():
        if isinstance(value, TensorCase):
            yield reshaped(usual, status, f"{name} of another shape", **{name: (3, 4)})
            yield retyped(usual, INVALID, f"{name} of another dtype", **{name: "float16"})


def _silu(call: Arguments) -> Expected:
    return _forward(call, call.self, 1 if getattr(call, "activateSilu", True) else None, "out")


def _silu_cases(chip: Chip, **settings: bool) -> Iterator[Case]:
    make = _maker("self out", "gamma beta", "meanOut rstdOut", "group", eps=1e-3, **settings)
    yield from _cases(make, INVALID)
    yield accepted(
        make(), "no gamma or beta", gamma=None, beta=None, **dict.fromkeys(settings, True)
    )
    yield make(shape=(2, 6, 0))
    yield changed(make(shape=(0, 6, 5)), 0 if chip.is_950 else INVALID, "no samples")
    wide = ["gamma", "beta", *(["meanOut", "rstdOut"] if chip.is_950 else [])]
    yield retyped(make(dt.FLOAT16), 0, "a wide gamma", **dict.fromkeys(wide, "float32"))
    yield retyped(make(), INVALID, "a narrow gamma", gamma="float16", beta="float16")
    yield refused(make(), "no eps", eps=0.0)
    yield from nulls(make(), "self", "meanOut")


samples("aclnnGroupNormSilu", _silu)(_silu_cases)
samples("aclnnGroupNormSiluV2", _silu)(lambda chip: _silu_cases(chip, activateSilu=False))

_SWISH = {"dataFormatOptional": "NCHW", "swishScale": 1.5}


def _swish(call: Arguments) -> Expected:
    return _forward(call, call.x, call.swishScale if call.activateSwish else None, "yOut")


@samples("aclnnGroupNormSwish", _swish)
def group_norm_swish(chip: Chip) -> Iterator[Case]:
    make = _maker(
        "x yOut",
        "gamma beta",
        "meanOut rstdOut",
        "numGroups",
        eps=1e-3,
        activateSwish=True,
        **_SWISH,
    )
    yield from _cases(make, TILING)
    yield accepted(make(), "no Swish", activateSwish=False)


def _swish_grad(call: Arguments) -> Expected:
    rows = call.x.reshape(*call.mean.shape, -1)
    standard = ((rows - call.mean[..., None]) * call.rstd[..., None]).reshape(call.x.shape)
    grad = backward_of(lambda z: z * logistic(call.swishScale * z))(
        call.dy, _affine(call, standard)
    )
    weighted = np.moveaxis(np.moveaxis(grad, 1, -1) * call.gamma, -1, 1)
    expected = {
        "dxOut": cancelling(through_norm(weighted, standard, call.rstd, rows.shape[-1]), 64)
    }
    for name, terms in [("dgamma", grad * standard), ("dbeta", grad)]:
        if call[f"{name}IsRequire"]:
            expected[f"{name}Out"] = cancelling(terms.sum((0, *range(2, terms.ndim))), terms.size)
    return expected


@samples("aclnnGroupNormSwishGrad", _swish_grad)
def group_norm_swish_grad(chip: Chip) -> Iterator[Case]:
    make = _maker(
        "dy x dxOut",
        "gamma beta dgammaOut dbetaOut",
        "mean rstd",
        "numGroups",
        dgammaIsRequire=True,
        dbetaIsRequire=True,
        **_SWISH,
    )
    yield from _cases(make, TILING)
    yield accepted(make(), "only dx", dgammaIsRequire=False, dbetaIsRequire=False)
    yield changed(make(shape=(1, 4001), groups=1), TILING, "a large group")
