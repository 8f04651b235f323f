"""Adam and AdamW."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.registry import operator

Number: TypeAlias = "float | np.float32"


def _moments(
    mean: Array, square: Array, grad: Array, beta1: Number, beta2: Number
) -> tuple[Array, Array]:
    """Stores both, and returns them unrounded."""
    new_mean = beta1 * widen(mean) + (1 - beta1) * grad
    new_square = beta2 * widen(square) + (1 - beta2) * grad * grad
    store(mean, new_mean)
    store(square, new_square)
    return new_mean, new_square


class AdamW(NamedTuple):
    """The powers are those of the betas for this step."""

    power1: Number
    power2: Number
    lr: Number
    weight_decay: Number
    beta1: Number
    beta2: Number
    eps: Number
    maximize: bool
    # Adam's own decay joins the gradient, where AdamW's shrinks the weights.
    decoupled: bool = True

    def step(self, grad: Array, *state: Any) -> None:
        """The state is the weights, both moments, and amsgrad's largest second moment or None."""
        var, *moments = (each for each in state if each is not None)
        fill_in_blocks(self._fill, var, grad, *moments)

    def _fill(
        self, var: Array, grad: Array, mean: Array, square: Array, largest: Array | None = None
    ) -> None:
        grad = -widen(grad) if self.maximize else widen(grad)
        if not self.decoupled:
            grad = grad + self.weight_decay * widen(var)
        new_mean, new_square = _moments(mean, square, grad, self.beta1, self.beta2)
        if largest is not None:
            new_square = np.maximum(widen(largest), new_square)
            store(largest, new_square)
        denominator = np.sqrt(new_square / (1 - self.power2)) + self.eps
        change = self.lr * new_mean / (1 - self.power1) / denominator
        store(var, widen(var) * (1 - self.lr * self.weight_decay * self.decoupled) - change)


ADAM_DEFAULTS = {
    "lr": 1e-3,
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "amsgrad": False,
    "maximize": False,
}


@operator(
    "aclnnApplyAdamWV2",
    inout=4,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={**ADAM_DEFAULTS, "weightDecay": 1e-2},
)
def apply_adamw(
    chip: Chip,
    var: TensorArg,
    mean: TensorArg,
    square: TensorArg,
    largest_square: TensorArg | None,
    grad: TensorArg,
    step: TensorArg,
    lr: float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    eps: float,
    amsgrad: bool,
    maximize: bool,
) -> Launch:
    message = "maxGradNormOptionalRef is NULL, but amsgrad needs it"
    checks.require(largest_square or not amsgrad, message, checks.NULL)
    checks.require_dtype(dt.FLOATS, var, mean, square, largest_square, grad)
    checks.require_dtype([dt.FLOAT32, dt.INT64], step)
    checks.require_same_shape(var, mean, square, largest_square, grad)
    checks.require_one_element(step)
    if var.is_empty:
        return NOTHING

    def kernel(gradient: Array, steps_done: Array, *state: Array | None) -> None:
        count = np.float32(steps_done.item() + 1)
        powers = np.float32(beta1) ** count, np.float32(beta2) ** count
        AdamW(*powers, lr, weight_decay, beta1, beta2, eps, maximize).step(gradient, *state)

    writes = [var, mean, square, largest_square if amsgrad else None]
    return Launch(kernel, [grad, step], writes, fills_outputs=True)


def _check_state(
    var: TensorArg, state: Sequence[TensorArg | None], settings: Sequence[TensorArg], status: int
) -> None:
    checks.require_dtype(dt.FLOATS, var)
    checks.require_same_dtype(var, *state)
    checks.require_same_shape(var, *state, status=status)
    checks.require_size(1, *settings, status=status)


def numbers(settings: Sequence[Array]) -> list[np.float32]:
    return [np.float32(each.reshape(())) for each in settings]


def adamw_step(
    settings: Sequence[Array], maximize: bool, grad: Array, largest: Array | None, *state: Array
) -> None:
    """The settings of aclnnApplyAdamW, whose powers are the last step's. `largest` is only read."""
    power1, power2, lr, decay, beta1, beta2, eps = numbers(settings)
    adamw = AdamW(power1 * beta1, power2 * beta2, lr, decay, beta1, beta2, eps, maximize)
    adamw.step(grad, *state, None if largest is None else largest.copy())


@operator(
    "aclnnApplyAdamW",
    inout=3,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"amsgrad": False, "maximize": False},
    unlisted_on="910B",
)
def apply_adamw_by_powers(
    chip: Chip,
    var: TensorArg,
    mean: TensorArg,
    square: TensorArg,
    power1: TensorArg,
    power2: TensorArg,
    lr: TensorArg,
    weight_decay: TensorArg,
    beta1: TensorArg,
    beta2: TensorArg,
    eps: TensorArg,
    grad: TensorArg,
    largest_square: TensorArg | None,
    amsgrad: bool,
    maximize: bool,
) -> Launch:
    message = "maxGradNormOptional is NULL, but amsgrad needs it"
    checks.require(largest_square or not amsgrad, message, checks.NULL)
    settings = [power1, power2, lr, weight_decay, beta1, beta2, eps]
    _check_state(var, [mean, square, grad, largest_square], settings, checks.INVALID)
    checks.require_same_dtype(var, *settings)
    return Launch(
        lambda given, *arrays: adamw_step(given, maximize, *arrays),
        [settings, grad, largest_square if amsgrad else None],
        [var, mean, square],
        fills_outputs=True,
    )


def adam_step(
    settings: Sequence[Array], nesterov: bool, grad: Array, var: Array, *moments: Array
) -> None:
    """TensorFlow's form: the powers are this step's, and epsilon is added before the correction."""
    power1, power2, lr, beta1, beta2, eps = numbers(settings)
    rate = lr * np.sqrt(1 - power2) / (1 - power1)

    def fill(weights: Array, mean: Array, square: Array, incoming: Array) -> None:
        incoming = widen(incoming)
        new_mean, new_square = _moments(mean, square, incoming, beta1, beta2)
        direction = beta1 * new_mean + (1 - beta1) * incoming if nesterov else new_mean
        store(weights, widen(weights) - rate * direction / (np.sqrt(new_square) + eps))

    fill_in_blocks(fill, var, *moments, grad)


@operator(
    "aclnnApplyAdam",
    inout=3,
    dtypes=PerChip((), dt.FLOATS),
    checks="main",
    defaults={"useLocking": False, "useNesterov": False},
)
def apply_adam(
    chip: Chip,
    var: TensorArg,
    mean: TensorArg,
    square: TensorArg,
    power1: TensorArg,
    power2: TensorArg,
    lr: TensorArg,
    beta1: TensorArg,
    beta2: TensorArg,
    eps: TensorArg,
    grad: TensorArg,
    use_locking: bool,
    nesterov: bool,
) -> Launch:
    checks.require_dtype(dt.FLOATS if chip.is_950 else (), var)
    settings = [power1, power2, lr, beta1, beta2, eps]
    checks.require_dtype([dt.FLOAT32], *settings)
    _check_state(var, [mean, square, grad], settings, TILING)
    return Launch(
        lambda given, *arrays: adam_step(given, nesterov, *arrays),
        [settings, grad],
        [var, mean, square],
        fills_outputs=True,
    )
