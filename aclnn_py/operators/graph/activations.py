"""The graph operators behind npu_silu, npu_mish and npu_layer_norm_eval."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.graph.table import as_aclnn, graph_operator
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.refusal import not_emulated


@graph_operator("Swish", "x", "y")
def swish(chip: Chip, x: TensorArg, y: TensorArg, scale: float = 1.0) -> Launch:
    return as_aclnn("aclnnSwish", chip, x, ScalarArg("scale", scale, dt.FLOAT32), y)


@graph_operator("SwishGrad", "grad x y", "grad_x")
def swish_grad(chip: Chip, grad: TensorArg, x: TensorArg, grad_x: TensorArg) -> Launch:
    return as_aclnn("aclnnSwishBackward", chip, grad, x, None, grad_x)


@graph_operator("Mish", "x", "y")
def mish(chip: Chip, x: TensorArg, y: TensorArg) -> Launch:
    return as_aclnn("aclnnMish", chip, x, y)


@graph_operator("MishGrad", "grad x", "x_grad")
def mish_grad(chip: Chip, grad: TensorArg, x: TensorArg, x_grad: TensorArg) -> Launch:
    return as_aclnn("aclnnMishBackward", chip, grad, x, x_grad)


@graph_operator("LayerNormV3", "x gamma beta", "y mean rstd")
def layer_norm(
    chip: Chip,
    x: TensorArg,
    gamma: TensorArg,
    beta: TensorArg,
    y: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
    begin_norm_axis: int,
    begin_params_axis: int,
    epsilon: float = 1e-5,
) -> Launch:
    if begin_norm_axis != begin_params_axis:
        raise not_emulated("a gamma over other axes than the normalised ones")
    return as_aclnn(
        "aclnnLayerNorm", chip, x, x.shape[begin_norm_axis:], gamma, beta, epsilon, y, mean, rstd
    )
