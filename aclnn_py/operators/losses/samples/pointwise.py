"""Losses of a difference, the soft margin and the Kullback-Leibler divergence."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.cases import RANK_9, reshaped, retyped
from aclnn_py.operators.kit.sampling.expected import Arguments
from aclnn_py.operators.losses.samples.formulas import Loss, declare, unreduced_output


def _smooth_l1(a: Arguments, x: Array, y: Array) -> Any:
    near = np.minimum(np.abs(x - y), a.beta)
    return np.abs(x - y) - near + (near**2 / (2 * a.beta) if a.beta else 0)


def _kl_div(a: Arguments, x: Array, y: Array) -> Any:
    p = np.exp(y) if a.logTarget else y
    return p * np.log(p) - p * x


_MSE = Loss(lambda a, x, y: (x - y) ** 2)
_L1 = Loss(lambda a, x, y: np.abs(x - y))
_SOFT_MARGIN = Loss(lambda a, x, y: np.log(1 + np.exp(-x * y)))
_SMOOTH_L1 = Loss(_smooth_l1, options=([1.5], [0.0], [0.5]))
_KL_DIV = Loss(_kl_div, options=([False], [True], [False], [True]), between=(0.1, 0.9))
_UNCHECKED_KL_DIV = _KL_DIV._replace(unknown_reduction=0)

declare("aclnnMseLoss", _MSE, unreduced_output, partial(reshaped, self=RANK_9, target=RANK_9))
declare("aclnnMseLossBackward", _MSE, partial(retyped, target="float16"))
declare(
    "aclnnL1Loss",
    _L1,
    partial(retyped, self="float64"),
    partial(retyped, self="int64"),
    partial(retyped, out="int64"),
)
declare("aclnnL1LossBackward", _L1)
declare("aclnnSoftMarginLoss", _SOFT_MARGIN._replace(unknown_reduction=2))
declare("aclnnSoftMarginLossBackward", _SOFT_MARGIN)
declare("aclnnSmoothL1Loss", _SMOOTH_L1, partial(retyped, result="int32"))
declare("aclnnSmoothL1LossBackward", _SMOOTH_L1)
declare("aclnnKlDiv", _KL_DIV)
declare("aclnnKlDivBackward", _UNCHECKED_KL_DIV)
declare("aclnnKlDivTargetBackward", _UNCHECKED_KL_DIV, partial(retyped, gradTarget="float16"))
