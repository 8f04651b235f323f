"""Adam and AdamW over lists of tensors, with loss scaling."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.lists import Tensors, require_alike, require_same_length
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.training.adam import ADAM_DEFAULTS, AdamW


def _declare(name: str, dtypes: DTypes, weight_decay: float, *, decoupled: bool) -> None:
    @operator(
        name,
        inout=5,
        dtypes=dtypes,
        checks="main" if decoupled else "page",
        defaults={**ADAM_DEFAULTS, "weightDecay": weight_decay},
    )
    def plan(
        chip: Chip,
        params: Tensors,
        grads: Tensors,
        means: Tensors,
        squares: Tensors,
        largest: Tensors | None,
        steps: Tensors,
        grad_scale: TensorArg | None,
        found_inf: TensorArg | None,
        lr: float,
        beta1: float,
        beta2: float,
        decay: float,
        eps: float,
        amsgrad: bool,
        maximize: bool,
    ) -> Launch:
        for setting, value in {
            "lr": lr,
            "beta1": beta1,
            "beta2": beta2,
            "weightDecay": decay,
        }.items():
            checks.require(not value < 0, f"{setting} is {value}; it must not be negative")
        checks.require(largest or not amsgrad, "maxExpAvgSqsRef is empty, but amsgrad needs it")
        checks.require(params, "paramsRef is an empty list; it needs a tensor")
        largest = largest if largest and amsgrad else ()
        checks.require(all(largest), "a member of maxExpAvgSqsRef is NULL", checks.NULL)
        require_alike(
            dtypes_on(chip, dtypes), params, grads, means, squares, *filter(None, [largest])
        )
        require_same_length(params, steps)
        checks.require_dtype([dt.FLOAT32, dt.INT64], *steps)
        checks.require(all(step.size for step in steps), "a member of stateSteps is empty")
        flags = [
            None if each is None or each.is_empty else each for each in (grad_scale, found_inf)
        ]
        checks.require_dtype(dt.ORDERED, *flags)

        def kernel(
            counts: list[Array], scale: Array | None, found: Array | None, *lists: list[Array]
        ) -> None:
            if found is not None and found.flat[0] == 1:
                return
            for done, var, grad, *moments in zip(counts, *filter(None, lists), strict=True):
                if scale is not None:
                    unscaled = np.asarray(widen(grad) / np.float32(scale.flat[0]))
                    store(grad, unscaled)
                    grad = unscaled
                count = np.float32(done.flat[0] + 1)
                powers = np.float32(beta1) ** count, np.float32(beta2) ** count
                adam = AdamW(*powers, lr, decay, beta1, beta2, eps, maximize, decoupled)
                adam.step(grad, var, *moments)

        return Launch(
            kernel, [steps, *flags], [params, grads, means, squares, largest], fills_outputs=True
        )


_declare("aclnnFusedAdam", PerChip((), dt.FLOATS), 0.0, decoupled=False)
_declare("aclnnFusedAdamw", dt.FLOATS, 1e-2, decoupled=True)
