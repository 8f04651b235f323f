# Written by scripts/generate. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence as _Sequence
from typing import Any as _Any, Generic as _Generic

from typing_extensions import NamedTuple as _NamedTuple

from aclnn_py.functional.hints import (
    Bools, DTypeName, Float, Floats, FormatName, Int, Ints, Number, Numbers, Operand,
    Operands, Out, Outs, T,
)

def abs(input: T, *, out: Out | None = None) -> T:
    """out = |input|."""

def acos(input: T, *, out: Out | None = None) -> T:
    """out = acos(input)."""

def acosh(input: T, *, out: Out | None = None) -> T:
    """out = acosh(input)."""

def ada_layer_norm(x: T, scale: Operand, shift: Operand, weight: Operand | None = None, bias: Operand | None = None, epsilon: Float = ..., *, out: Out) -> T:
    """Runs aclnnAdaLayerNorm."""

class _AdaLayerNormBackwardResult(_NamedTuple, _Generic[T]):
    grad_input_out: T
    grad_scale_out: T
    grad_shift_out: T
    grad_weight_out: T
    grad_bias_out: T
def ada_layer_norm_backward(grad_out: T, input: Operand, normalized_shape: Ints, rstd: Operand, mean: Operand, scale: Operand, shift: Operand, weight: Operand | None = None, bias: Operand | None = None, *, grad_input_out: Out, grad_scale_out: Out, grad_shift_out: Out, grad_weight_out: Out, grad_bias_out: Out) -> _AdaLayerNormBackwardResult[T]:
    """Runs aclnnAdaLayerNormBackward."""

class _AdaLayerNormQuantResult(_NamedTuple, _Generic[T]):
    out: T
    quant_scale: T
    quant_offset: T
def ada_layer_norm_quant(x: T, scale: Operand, shift: Operand, weight: Operand | None = None, bias: Operand | None = None, smooth_scales: Operand | None = None, epsilon: Float = ..., quant_mode: str = ..., *, out: Out, quant_scale: Out, quant_offset: Out | None = None) -> _AdaLayerNormQuantResult[T]:
    """Runs aclnnAdaLayerNormQuant."""

class _AdaLayerNormV2Result(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def ada_layer_norm_v2(x: T, scale: Operand, shift: Operand, weight: Operand | None = None, bias: Operand | None = None, epsilon: Float = ..., *, out: Out, mean_out: Out | None = None, rstd_out: Out | None = None) -> _AdaLayerNormV2Result[T]:
    """Runs aclnnAdaLayerNormV2."""

def adaptive_avg_pool2d(input: T, output_size: Ints, *, out: Out | None = None) -> T:
    """out = the means of output_size windows that cover each channel."""

def adaptive_avg_pool2d_backward(grad_output: T, input: Operand, *, out: Out | None = None) -> T:
    """out = grad_output, shared out over the windows of aclnnAdaptiveAvgPool2d."""

def adaptive_avg_pool3d(input: T, output_size: Ints, *, out: Out | None = None) -> T:
    """out = the means of output_size windows that cover each channel."""

def adaptive_avg_pool3d_backward(grad_output: T, input: Operand, *, out: Out | None = None) -> T:
    """out = grad_output, shared out over the windows of aclnnAdaptiveAvgPool3d."""

class _AdaptiveMaxPool2dResult(_NamedTuple, _Generic[T]):
    output_out: T
    indices_out: T
def adaptive_max_pool2d(input: T, output_size: Ints, *, output_out: Out | None = None, indices_out: Out | None = None) -> _AdaptiveMaxPool2dResult[T]:
    """The maxima, and their positions, of output_size windows that cover each channel."""

def adaptive_max_pool2d_backward(grad_output: T, input: Operand, indices: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output, added up at indices."""

class _AdaptiveMaxPool3dResult(_NamedTuple, _Generic[T]):
    output_out: T
    indices_out: T
def adaptive_max_pool3d(input: T, output_size: Ints, *, output_out: Out | None = None, indices_out: Out | None = None) -> _AdaptiveMaxPool3dResult[T]:
    """The maxima, and their positions, of output_size windows that cover each channel."""

def adaptive_max_pool3d_backward(grad_output: T, input: Operand, indices: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output, added up at indices."""

def add(input: T, other: Operand, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = input + alpha * other."""

class _AddLayerNormResult(_NamedTuple, _Generic[T]):
    y_out: T
    mean_out: T
    rstd_out: T
    x_out: T
def add_layer_norm(x1: T, x2: Operand, gamma: Operand, beta: Operand, bias: Operand | None = None, epsilon: Float = 1e-05, additional_output: bool = False, *, y_out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None, x_out: Out | None = None) -> _AddLayerNormResult[T]:
    """x = x1 + x2 + bias; y_out = (x - mean_out) * rstd_out * gamma + beta; x_out = x, if asked for."""

class _AddLayerNormGradResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dgamma_out: T
    dbeta_out: T
def add_layer_norm_grad(dy: T, x1: Operand, x2: Operand, rstd: Operand, mean: Operand, gamma: Operand, dsum: Operand | None = None, *, dx_out: Out | None = None, dgamma_out: Out | None = None, dbeta_out: Out | None = None) -> _AddLayerNormGradResult[T]:
    """The gradients of aclnnAddLayerNorm. dsum is that of its xOut."""

class _AddLayerNormQuantResult(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    x_out: T
    out_scales1_out: T
    out_scales2_out: T
def add_layer_norm_quant(x1: T, x2: Operand, gamma: Operand, beta: Operand, bias: Operand | None = None, scales1: Operand | None = None, scales2: Operand | None = None, zero_points1: Operand | None = None, zero_points2: Operand | None = None, quant_mode: str = ..., epsilon: Float = ..., additional_output: bool = ..., div_mode: bool = ..., *, y1_out: Out, y2_out: Out, x_out: Out, out_scales1_out: Out, out_scales2_out: Out) -> _AddLayerNormQuantResult[T]:
    """Runs aclnnAddLayerNormQuant."""

class _AddLayerNormQuantV2Result(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    x_out: T
    layernorm_res: T
    out_scales1_out: T
    out_scales2_out: T
def add_layer_norm_quant_v2(x1: T, x2: Operand, gamma: Operand, beta: Operand, bias: Operand | None = None, scales1: Operand | None = None, scales2: Operand | None = None, zero_points1: Operand | None = None, zero_points2: Operand | None = None, quant_mode: str = ..., epsilon: Float = ..., additional_output: bool = ..., div_mode: bool = ..., *, y1_out: Out, y2_out: Out, x_out: Out, layernorm_res: Out, out_scales1_out: Out, out_scales2_out: Out) -> _AddLayerNormQuantV2Result[T]:
    """Runs aclnnAddLayerNormQuantV2."""

def add_lora(y: T, x: Operand, weight_b: Operand, indices: Operand, weight_a: Operand | None = None, layer_idx: Int = ..., scale: Float = ..., y_offset: Int = ..., y_slice_size: Int = ..., *, out: Out) -> T:
    """Runs aclnnAddLora."""

def add_n(tensors: _Sequence[T], *, out: Out) -> T:
    """Runs aclnnAddN."""

def add_relu(input: T, other: Operand, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = max(input + alpha * other, 0)."""

class _AddRmsNormResult(_NamedTuple, _Generic[T]):
    y_out: T
    rstd_out: T
    x_out: T
def add_rms_norm(x1: T, x2: Operand, gamma: Operand, epsilon: Float = 1e-06, *, y_out: Out | None = None, rstd_out: Out | None = None, x_out: Out | None = None) -> _AddRmsNormResult[T]:
    """x_out = x1 + x2; y_out = x_out * rstd_out * gamma; rstd_out = 1 / sqrt(mean(x_out^2) + epsilon)."""

class _AddRmsNormCastResult(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    rstd_out: T
    x_out: T
def add_rms_norm_cast(x1: T, x2: Operand, gamma: Operand, epsilon: Float = 1e-06, *, y1_out: Out | None = None, y2_out: Out | None = None, rstd_out: Out | None = None, x_out: Out | None = None) -> _AddRmsNormCastResult[T]:
    """x_out = x1 + x2; y2_out = rms_norm(x_out) * gamma, and y1_out is that in float32."""

class _AddRmsNormDynamicMxQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    x_out: T
    mxscale_out: T
    rstd_out: T
def add_rms_norm_dynamic_mx_quant(x1: T, x2: Operand, gamma: Operand, beta: Operand | None = None, epsilon: Float = 1e-06, scale_alg: Int = 0, round_mode: str | None = None, dst_type: Int = 40, output_rstd: bool = False, *, y_out: Out | None = None, x_out: Out | None = None, mxscale_out: Out | None = None, rstd_out: Out | None = None) -> _AddRmsNormDynamicMxQuantResult[T]:
    """x_out = x1 + x2, then aclnnRmsNormDynamicMxQuant of the sum before its rounding."""

class _AddRmsNormDynamicQuantResult(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    x_out: T
    scale1_out: T
    scale2_out: T
def add_rms_norm_dynamic_quant(x1: T, x2: Operand, gamma: Operand, smooth_scale1: Operand | None = None, smooth_scale2: Operand | None = None, epsilon: Float = 1e-06, *, y1_out: Out | None = None, y2_out: Out | None = None, x_out: Out | None = None, scale1_out: Out | None = None, scale2_out: Out | None = None) -> _AddRmsNormDynamicQuantResult[T]:
    """x_out = x1 + x2; y1_out and scale1_out are aclnnDynamicQuant of rms_norm(x_out) * gamma. y2_out and scale2_out likewise, if there is a smoothScale2."""

class _AddRmsNormDynamicQuantV2Result(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    x_out: T
    scale1_out: T
    scale2_out: T
def add_rms_norm_dynamic_quant_v2(x1: T, x2: Operand, gamma: Operand, smooth_scale1: Operand | None = None, smooth_scale2: Operand | None = None, beta: Operand | None = None, epsilon: Float = 1e-06, output_mask: Bools | None = None, *, y1_out: Out | None = None, y2_out: Out | None = None, x_out: Out | None = None, scale1_out: Out | None = None, scale2_out: Out | None = None) -> _AddRmsNormDynamicQuantV2Result[T]:
    """aclnnAddRmsNormDynamicQuant with beta added to the norm, and a mask of the two results."""

class _AddRmsNormQuantResult(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    x_out: T
def add_rms_norm_quant(x1: T, x2: Operand, gamma: Operand, scales1: Operand, scales2: Operand | None = None, zero_points1: Operand | None = None, zero_points2: Operand | None = None, axis: Int = -1, epsilon: Float = 1e-06, div_mode: bool = True, *, y1_out: Out | None = None, y2_out: Out | None = None, x_out: Out | None = None) -> _AddRmsNormQuantResult[T]:
    """x_out = x1 + x2; y1_out = round(rms_norm(x_out) * gamma / scales1 + zeroPoints1), or times scales1 without div_mode. y2_out likewise, if there are scales2."""

class _AddRmsNormQuantV2Result(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    x_out: T
    rms_norm_out: T
def add_rms_norm_quant_v2(x1: T, x2: Operand, gamma: Operand, scales1: Operand, scales2: Operand | None = None, zero_points1: Operand | None = None, zero_points2: Operand | None = None, beta: Operand | None = None, axis: Int = -1, epsilon: Float = 1e-06, div_mode: bool = True, *, y1_out: Out | None = None, y2_out: Out | None = None, x_out: Out | None = None, rms_norm_out: Out | None = None) -> _AddRmsNormQuantV2Result[T]:
    """aclnnAddRmsNormQuant with beta added to the norm. rms_norm_out is the norm without it."""

def add_v3(input: Number, other: T, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = input + alpha * other."""

def addbmm(input: T, batch1: Operand, batch2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = beta * input + alpha * sum over b of batch1[b] @ batch2[b]. batch1 is (B, M, K), batch2 is (B, K, N), out is (M, N), and input broadcasts to (M, N)."""

def addcdiv(input: T, tensor1: Operand, tensor2: Operand, value: Number = 1, *, out: Out | None = None) -> T:
    """out = input + value * tensor1 / tensor2."""

def addcmul(input: T, tensor1: Operand, tensor2: Operand, value: Number = 1, *, out: Out | None = None) -> T:
    """out = input + value * tensor1 * tensor2."""

def addmm(input: T, mat1: Operand, mat2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = beta * input + alpha * mat1 @ mat2, where input broadcasts to the product."""

def addmm_weight_nz(input: T, mat1: Operand, mat2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = beta * input + alpha * mat1 @ mat2, for mat2 in FRACTAL_NZ."""

def addmv(input: T, mat: Operand, vec: Operand, alpha: Number = 1, beta: Number = 1, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = beta * input + alpha * mat @ vec. Here alpha comes before beta."""

def addr(input: T, vec1: Operand, vec2: Operand, beta: Number | None = None, alpha: Number | None = None, *, out: Out | None = None) -> T:
    """out[i, j] = beta * input[i, j] + alpha * vec1[i] * vec2[j]. A NULL factor is 1."""

def adds(input: T, other: Number, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = input + alpha * other."""

def advance_step(input_tokens: T, sampled_token_ids: Operand, input_positions: Operand, seq_lens: Operand, slot_mapping: Operand, num_seqs: Int, num_queries: Int, block_size: Int, *, block_tables: Out) -> T:
    """Runs aclnnAdvanceStep."""

def affine_grid(theta: T, size: Ints, align_corners: bool = False, *, out: Out | None = None) -> T:
    """out = theta @ (x, y[, z], 1) at each point of an even grid over -1..1."""

def all(input: T, dim: Ints = ..., keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = whether no element over dim is zero."""

class _AllGatherMatmulResult(_NamedTuple, _Generic[T]):
    output: T
    gather_out: T
def all_gather_matmul(x1: T, x2: Operand, bias: Operand, group: str, gather_index: Int, comm_turn: Int, stream_mode: Int, *, output: Out, gather_out: Out) -> _AllGatherMatmulResult[T]:
    """Runs aclnnAllGatherMatmul."""

class _AlltoAllAllGatherBatchMatMulResult(_NamedTuple, _Generic[T]):
    y1_out: T
    y2_out: T
    y3_out: T
def alltoall_all_gather_batch_matmul(x: T, weight: Operand, bias: Operand | None = None, group_ep: str = ..., group_tp: str = ..., ep_world_size: Int = ..., tp_world_size: Int = ..., x_shard_type: Int = ..., act_type: Int = ..., *, y1_out: Out, y2_out: Out | None = None, y3_out: Out | None = None) -> _AlltoAllAllGatherBatchMatMulResult[T]:
    """Runs aclnnAlltoAllAllGatherBatchMatMul."""

def amax(input: T, dim: Ints = ..., keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = the largest elements over dim."""

def amin(input: T, dim: Ints = ..., keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = the smallest elements over dim."""

class _AminmaxResult(_NamedTuple, _Generic[T]):
    min_out: T
    max_out: T
def aminmax(input: T, dim: Ints = ..., keep_dim: bool = False, *, min_out: Out | None = None, max_out: Out | None = None) -> _AminmaxResult[T]:
    """min_out and max_out = the smallest and the largest elements over dim."""

class _AminmaxAllResult(_NamedTuple, _Generic[T]):
    min_out: T
    max_out: T
def aminmax_all(input: T, *, min_out: Out | None = None, max_out: Out | None = None) -> _AminmaxAllResult[T]:
    """min_out and max_out = the smallest and the largest element of input."""

class _AminmaxDimResult(_NamedTuple, _Generic[T]):
    min_out: T
    max_out: T
def aminmax_dim(input: T, dim: Int, keep_dim: bool = False, *, min_out: Out | None = None, max_out: Out | None = None) -> _AminmaxDimResult[T]:
    """min_out and max_out = the smallest and the largest elements along dim."""

class _AmpUpdateScaleResult(_NamedTuple, _Generic[T]):
    updated_scale: T
    updated_growth_tracker: T
def amp_update_scale(current_scale: T, growth_tracker: Operand, found_inf: Operand, growth_factor: Float = 2.0, backoff_factor: Float = 0.5, growth_interval: Int = 2000, *, updated_scale: Out | None = None, updated_growth_tracker: Out | None = None) -> _AmpUpdateScaleResult[T]:
    """Shrinks the loss scale after an overflow, and grows it after growth_interval steps without."""

def angle_v2(x: T, *, out: Out | None = None) -> T:
    """out = the argument of x, in radians."""

def anti_mx_quant(x: T, mxscale: Operand, axis: Int, dst_type: Int, *, y: Out) -> T:
    """Runs aclnnAntiMxQuant."""

def any(input: T, dim: Ints = ..., keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = whether some element over dim is not zero."""

class _ApplyAdamResult(_NamedTuple, _Generic[T]):
    var: T
    m: T
    v: T
def apply_adam(var: T, m: Operand, v: Operand, beta1_power: Operand, beta2_power: Operand, lr: Operand, beta1: Operand, beta2: Operand, epsilon: Operand, grad: Operand, use_locking: bool = False, use_nesterov: bool = False) -> _ApplyAdamResult[T]:
    """One step of Adam, given the betas' powers for this step."""

class _ApplyAdamWResult(_NamedTuple, _Generic[T]):
    var: T
    m: T
    v: T
def apply_adamw(var: T, m: Operand, v: Operand, beta1_power: Operand, beta2_power: Operand, lr: Operand, weight_decay: Operand, beta1: Operand, beta2: Operand, eps: Operand, grad: Operand, max_grad_norm: Operand | None = None, amsgrad: bool = False, maximize: bool = False) -> _ApplyAdamWResult[T]:
    """One step of AdamW, given the betas' powers for the step before."""

class _ApplyAdamWV2Result(_NamedTuple, _Generic[T]):
    var: T
    m: T
    v: T
    max_grad_norm: T
def apply_adamw_v2(var: T, m: Operand, v: Operand, max_grad_norm: Operand | None = None, grad: Operand = ..., step: Operand = ..., lr: Float = 0.001, beta1: Float = 0.9, beta2: Float = 0.999, weight_decay: Float = 0.01, eps: Float = 1e-08, amsgrad: bool = False, maximize: bool = False) -> _ApplyAdamWV2Result[T]:
    """One step of AdamW, in place; step counts the steps already taken."""

class _ApplyFusedEmaAdamResult(_NamedTuple, _Generic[T]):
    var: T
    m: T
    v: T
    s: T
def apply_fused_ema_adam(grad: T, var: Operand, m: Operand, v: Operand, s: Operand, step: Operand, lr: Float, ema_decay: Float, beta1: Float, beta2: Float, eps: Float, mode: Int, bias_correction: bool, weight_decay: Float) -> _ApplyFusedEmaAdamResult[T]:
    """Runs aclnnApplyFusedEmaAdam."""

class _ApplyRotaryPosEmbResult(_NamedTuple, _Generic[T]):
    query: T
    key: T
def apply_rotary_pos_emb(query: T, key: Operand, cos: Operand, sin: Operand, layout: Int = 1) -> _ApplyRotaryPosEmbResult[T]:
    """x = x * cos + rotate_half(x) * sin for query and key. layout: 1 BSND, 2 SBND, 3 BNSD, 4 TND."""

class _ApplyRotaryPosEmbV2Result(_NamedTuple, _Generic[T]):
    query: T
    key: T
def apply_rotary_pos_emb_v2(query: T, key: Operand, cos: Operand, sin: Operand, layout: Int = 1, rotary_mode: str | None = None) -> _ApplyRotaryPosEmbV2Result[T]:
    """x = x * cos + rotated(x) * sin for query and key. layout: 1 BSND, 2 SBND, 3 BNSD, 4 TND."""

def apply_top_k_top_p(logits: T, p: Operand | None = None, k: Operand | None = None, *, out: Out | None = None) -> T:
    """out = logits, with -inf for all but each row's k largest and their likeliest share p."""

def arange(start: Number, end: Number, step: Number = 1, *, out: Out | None = None) -> _Any:
    """out[i] = start + i * step, stopping before end."""

def arg_max(input: T, dim: Int, keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = where the largest element along dim first stands."""

def arg_min(input: T, dim: Int, keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = where the smallest element along dim first stands."""

def argsort(input: T, dim: Int, descending: bool, *, out: Out) -> T:
    """Runs aclnnArgsort."""

def ascend_anti_quant(x: T, scale: Operand, offset: Operand | None = None, dst_type: Int = 1, sqrt_mode: bool = False, *, y: Out | None = None) -> T:
    """y = (x + offset) * scale; with sqrt_mode, scale counts twice. An int32 x holds eight int4 values."""

def ascend_quant(x: T, scale: Operand, offset: Operand | None = None, sqrt_mode: bool = False, round_mode: str = 'round', dst_type: Int = 2, *, y: Out | None = None) -> T:
    """y = round(x * scale + offset); with sqrt_mode, scale counts twice. An int32 y holds eight int4 values."""

def ascend_quant_v3(x: T, scale: Operand, offset: Operand | None = None, sqrt_mode: bool = False, round_mode: str = 'round', dst_type: Int = 2, axis: Int = -1, *, y: Out | None = None) -> T:
    """aclnnAscendQuant with scales along either of the last two axes, and 8-bit floats."""

def asin(input: T, *, out: Out | None = None) -> T:
    """out = asin(input)."""

def asinh(input: T, *, out: Out | None = None) -> T:
    """out = asinh(input)."""

def atan(input: T, *, out: Out | None = None) -> T:
    """out = atan(input)."""

def atan2(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = atan2(input, other)."""

def atanh(input: T, *, out: Out | None = None) -> T:
    """out = atanh(input)."""

class _AttentionUpdateResult(_NamedTuple, _Generic[T]):
    out: T
    lse_out: T
def attention_update(lse: _Sequence[T], local_out: Operands, update_type: Int = 0, *, out: Out | None = None, lse_out: Out | None = None) -> _AttentionUpdateResult[T]:
    """lse_out = log(sum(exp(lse[i]))); out = sum(local_out[i] * exp(lse[i] - lse_out))."""

def avg_pool2d(input: T, kernel_size: Ints, strides: Ints = ..., paddings: Ints = ..., ceil_mode: bool = False, count_include_pad: bool = True, divisor_override: Int = 0, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = each window's mean, or its sum over divisor_override unless that is 0."""

def avg_pool2d_backward(grad_output: T, input: Operand, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., ceil_mode: bool = False, count_include_pad: bool = True, divisor_override: Int = 0, cube_math_type: Int = 0, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output, shared out over the windows of aclnnAvgPool2d."""

def avg_pool3d(input: T, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., ceil_mode: bool = False, count_include_pad: bool = True, divisor_override: Int = 0, *, out: Out | None = None) -> T:
    """out = each window's mean, or its sum over divisor_override unless that is 0."""

def avg_pool3d_backward(grad_output: T, input: Operand, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., ceil_mode: bool = False, count_include_pad: bool = True, divisor_override: Int = 0, *, output: Out | None = None) -> T:
    """output = grad_output, shared out over the windows of aclnnAvgPool3d."""

def background_replace(bkg: T, src: Operand, mask: Operand, *, out: Out) -> T:
    """Runs aclnnBackgroundReplace."""

def baddbmm(input: T, batch1: Operand, batch2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out[b] = beta * input[b] + alpha * batch1[b] @ batch2[b], where input broadcasts to out."""

def batch_matmul(input: T, mat2: Operand, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out[b] = input[b] @ mat2[b], for input (B, M, K) and mat2 (B, K, N). A B of 1 broadcasts."""

def batch_matmul_quant(x1: T, x2: Operand, quant_param: Operand, bias: Operand, transpose_x1: bool, transpose_x2: bool, *, out: Out) -> T:
    """Runs aclnnBatchMatmulQuant."""

def batch_matmul_reduce_scatter_alltoall(x: T, weight: Operand, bias: Operand | None = None, group_ep: str = ..., group_tp: str = ..., ep_world_size: Int = ..., tp_world_size: Int = ..., y_shard_type: Int = ..., *, out: Out) -> T:
    """Runs aclnnBatchMatMulReduceScatterAlltoAll."""

def batch_matmul_weight_nz(input: T, mat2: Operand, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out[b] = input[b] @ mat2[b], for mat2 in FRACTAL_NZ."""

class _BatchNormResult(_NamedTuple, _Generic[T]):
    output: T
    save_mean: T
    save_invstd: T
def batch_norm(input: T, weight: Operand | None = None, bias: Operand | None = None, running_mean: Operand | None = None, running_var: Operand | None = None, training: bool = False, momentum: Float = 0.1, eps: Float = 1e-05, *, output: Out | None = None, save_mean: Out | None = None, save_invstd: Out | None = None) -> _BatchNormResult[T]:
    """output = (input - mean) / sqrt(var + eps) * weight + bias for each channel. In training, save_invstd gets var on the 910B and 1 / sqrt(var + eps) on the 950."""

class _BatchNormBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_weight: T
    grad_bias: T
def batch_norm_backward(grad_out: T, input: Operand, weight: Operand | None = None, running_mean: Operand | None = None, running_var: Operand | None = None, save_mean: Operand | None = None, save_invstd: Operand | None = None, training: bool = ..., eps: Float = 1e-05, output_mask: Bools = ..., *, grad_input: Out | None = None, grad_weight: Out | None = None, grad_bias: Out | None = None) -> _BatchNormBackwardResult[T]:
    """The gradients of aclnnBatchNorm that output_mask selects: input, weight, bias."""

def batch_norm_elemt(input: T, weight: Operand | None = None, bias: Operand | None = None, mean: Operand = ..., invstd: Operand = ..., eps: Float = 1e-05, *, output: Out | None = None) -> T:
    """output = (input - mean) * invstd * weight + bias, by channel."""

def batch_norm_elemt_backward(grad_out: T, input: Operand, mean: Operand, invstd: Operand, weight: Operand | None = None, sum_dy: Operand = ..., sum_dy_xmu: Operand = ..., counter: Operand = ..., *, grad_input: Out | None = None) -> T:
    """grad_input = (grad_out - (sum_dy + (input - mean) * invstd^2 * sum_dy_xmu) / n) * invstd * weight."""

class _BatchNormGatherStatsWithCountsResult(_NamedTuple, _Generic[T]):
    mean_all: T
    invstd_all: T
def batch_norm_gather_stats_with_counts(input: T, mean: Operand, invstd: Operand, running_mean: Operand | None = None, running_var: Operand | None = None, momentum: Float = 0.1, eps: Float = 1e-05, counts: Operand = ..., *, mean_all: Out | None = None, invstd_all: Out | None = None) -> _BatchNormGatherStatsWithCountsResult[T]:
    """mean_all, invstd_all and the running statistics, from each rank's mean, invstd and count."""

class _BatchNormReduceResult(_NamedTuple, _Generic[T]):
    sum: T
    square_sum: T
def batch_norm_reduce(x: T, *, sum: Out | None = None, square_sum: Out | None = None) -> _BatchNormReduceResult[T]:
    """sum and square_sum = the sums of x and of x * x over each channel."""

class _BatchNormReduceBackwardResult(_NamedTuple, _Generic[T]):
    sum_dy: T
    sum_dy_xmu: T
    grad_weight: T
    grad_bias: T
def batch_norm_reduce_backward(grad_out: T, input: Operand, mean: Operand, invstd: Operand, weight: Operand | None = None, input_g: bool = True, weight_g: bool = True, bias_g: bool = True, *, sum_dy: Out | None = None, sum_dy_xmu: Out | None = None, grad_weight: Out | None = None, grad_bias: Out | None = None) -> _BatchNormReduceBackwardResult[T]:
    """By channel, the sums of grad_out and grad_out * (input - mean), and the parameters' gradients."""

class _BatchNormStatsResult(_NamedTuple, _Generic[T]):
    mean: T
    invstd: T
def batch_norm_stats(input: T, eps: Float = 1e-05, *, mean: Out | None = None, invstd: Out | None = None) -> _BatchNormStatsResult[T]:
    """mean and invstd = 1 / sqrt(variance + eps) of each channel of input."""

def bernoulli(input: T, prob: Number, seed: Int, offset: Int, *, out: Out | None = None) -> T:
    """out = 1 with probability prob, else 0."""

def bernoulli_tensor(input: T, prob: Operand, seed: Int, offset: Int, *, out: Out | None = None) -> T:
    """out = 1 with each element's probability in prob, else 0."""

class _BidirectionLSTMResult(_NamedTuple, _Generic[T]):
    y_out: T
    output_h_out: T
    output_c_out: T
def bidirection_lstm(x: T, init_h: Operand, init_c: Operand, w_ih: Operand, w_hh: Operand, b_ih: Operand | None = None, b_hh: Operand | None = None, w_ih_reverse: Operand | None = None, w_hh_reverse: Operand | None = None, b_ih_reverse: Operand | None = None, b_hh_reverse: Operand | None = None, num_layers: Int = ..., isbias: bool = ..., batch_first: bool = ..., bidirection: bool = ..., *, y_out: Out, output_h_out: Out, output_c_out: Out) -> _BidirectionLSTMResult[T]:
    """Runs aclnnBidirectionLSTM."""

class _BidirectionLSTMV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    output_h_out: T
    output_c_out: T
def bidirection_lstm_v2(x: T, init_h: Operand, init_c: Operand, w_ih: Operand, w_hh: Operand, b_ih: Operand | None = None, b_hh: Operand | None = None, w_ih_reverse: Operand | None = None, w_hh_reverse: Operand | None = None, b_ih_reverse: Operand | None = None, b_hh_reverse: Operand | None = None, batch_size: Operand | None = None, num_layers: Int = ..., isbias: bool = ..., batch_first: bool = ..., bidirection: bool = ..., packed: bool = ..., *, y_out: Out, output_h_out: Out, output_c_out: Out) -> _BidirectionLSTMV2Result[T]:
    """Runs aclnnBidirectionLSTMV2."""

def binary_cross_entropy(input: T, target: Operand, weight: Operand | None = None, reduction: Int = 1, *, out: Out | None = None) -> T:
    """out = -weight * (target * log(input) + (1 - target) * log(1 - input)), then reduced."""

def binary_cross_entropy_backward(grad_output: T, input: Operand, target: Operand, weight: Operand | None = None, reduction: Int = 1, *, out: Out | None = None) -> T:
    """The gradient of aclnnBinaryCrossEntropy with respect to input."""

def binary_cross_entropy_with_logits(input: T, target: Operand, weight: Operand | None = None, pos_weight: Operand | None = None, reduction: Int = 1, *, out: Out | None = None) -> T:
    """Binary cross entropy of sigmoid(input), with its first term times pos_weight."""

def binary_cross_entropy_with_logits_backward(grad_output: T, input: Operand, target: Operand, weight: Operand | None = None, pos_weight: Operand | None = None, reduction: Int = 1, *, out: Out | None = None) -> T:
    """The gradient of aclnnBinaryCrossEntropyWithLogits with respect to input."""

def binary_cross_entropy_with_logits_target_backward(grad_output: T, input: Operand, target: Operand, weight: Operand | None = None, pos_weight: Operand | None = None, reduction: Int = ..., *, grad_target: Out) -> T:
    """Runs aclnnBinaryCrossEntropyWithLogitsTargetBackward."""

def bincount(input: T, weights: Operand | None = None, minlength: Int = 0, *, out: Out | None = None) -> T:
    """out[v] = how often v occurs in input, or the sum of its weights."""

def bitwise_and_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input & other."""

def bitwise_and_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input & other."""

def bitwise_and_tensor_out(input: T, other: Operand, *, out: Out) -> T:
    """Runs aclnnBitwiseAndTensorOut."""

def bitwise_not(input: T, *, out: Out | None = None) -> T:
    """out = ~input."""

def bitwise_or_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input | other."""

def bitwise_or_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input | other."""

def bitwise_xor_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input xor other, bit by bit."""

def bitwise_xor_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input xor other, bit by bit."""

def blend_images_custom(rgb: T, alpha: Operand, frame: Operand, *, out: Out) -> T:
    """Runs aclnnBlendImagesCustom."""

class _BlockSparseAttentionResult(_NamedTuple, _Generic[T]):
    attention_out: T
    softmax_lse: T
def block_sparse_attention(query: T, key: Operand, value: Operand, block_sparse_mask: Operand, atten_mask: Operand | None = None, block_shape: Ints = ..., actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, block_table: Operand | None = None, q_input_layout: str = 'TND', kv_input_layout: str = 'TND', num_key_value_heads: Int = 1, mask_type: Int = 0, scale_value: Float = ..., inner_precise: Int = 0, block_size: Int = 0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, softmax_lse_flag: Int = 0, *, attention_out: Out | None = None, softmax_lse: Out | None = None) -> _BlockSparseAttentionResult[T]:
    """attention_out = softmax(scale_value * query @ key.T) @ value, in the blocks that are kept."""

class _BlockSparseAttentionGradResult(_NamedTuple, _Generic[T]):
    dq: T
    dk: T
    dv: T
def block_sparse_attention_grad(dout: T, query: Operand, key: Operand, value: Operand, attention_out: Operand, softmax_lse: Operand, block_sparse_mask: Operand | None = None, atten_mask: Operand | None = None, block_shape: Ints | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, q_input_layout: str = 'TND', kv_input_layout: str = 'TND', num_key_value_heads: Int = 1, mask_type: Int = 0, scale_value: Float = ..., pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, *, dq: Out | None = None, dk: Out | None = None, dv: Out | None = None) -> _BlockSparseAttentionGradResult[T]:
    """The gradients of aclnnBlockSparseAttention's query, key and value."""

def bucketize(input: T, boundaries: Operand, out_int32: bool = False, right: bool = False, *, out: Out | None = None) -> T:
    """out = how many boundaries lie below each element, or with right at or below it."""

def cast(input: T, dtype: DTypeName, *, out: Out | None = None) -> T:
    """out = input, converted to dtype."""

def cat(tensors: _Sequence[T], dim: Int = 0, *, out: Out | None = None) -> T:
    """out = the tensors, one after another along dim."""

def cdist(x1: T, x2: Operand, p: Float = 2.0, compute_mode: Int = 2, *, out: Out | None = None) -> T:
    """out[i][j] = the p-norm of row i of x1 less row j of x2."""

def cdist_backward(grad: T, x1: Operand, x2: Operand, cdist: Operand, p: Float, *, out: Out | None = None) -> T:
    """out = the gradient of cdist with respect to x1. A p of -1 stands for infinity."""

def ceil(input: T, *, out: Out | None = None) -> T:
    """out = ceil(input)."""

def celu(input: T, alpha: Number = 1.0, *, out: Out | None = None) -> T:
    """out = input > 0 ? input : alpha * (exp(input / alpha) - 1)."""

class _ChamferDistanceBackwardResult(_NamedTuple, _Generic[T]):
    grad_xyz1: T
    grad_xyz2: T
def chamfer_distance_backward(xyz1: T, xyz2: Operand, idx1: Operand, idx2: Operand, grad_dist1: Operand, grad_dist2: Operand, *, grad_xyz1: Out, grad_xyz2: Out) -> _ChamferDistanceBackwardResult[T]:
    """Runs aclnnChamferDistanceBackward."""

def channel_shuffle(input: T, groups: Int, *, out: Out | None = None) -> T:
    """out = input with its channels dealt out in turn from each of the groups."""

def chunk_cat(tensors: _Sequence[T], dim: Int, num_chunks: Int, *, out: Out | None = None) -> T:
    """out[c] = chunk c of each tensor, zero-padded and flattened, one after another."""

def circular_pad2d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, H, W) or (N, C, H, W), extended by wrapping round. padding is (left, right, top, bottom)."""

def circular_pad2d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnCircularPad2d. input gives the shape only."""

def circular_pad3d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, D, H, W) or (N, C, D, H, W), extended by wrapping round. padding is (left, right, top, bottom, front, back)."""

def circular_pad3d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnCircularPad3d. input gives the shape only."""

def clamp(input: T, clip_value_min: Number | None = None, clip_value_max: Number | None = None, *, out: Out | None = None) -> T:
    """out = min(max(input, clip_value_min), clip_value_max); one bound may be NULL."""

def clamp_max(input: T, clip_value_max: Number, *, out: Out | None = None) -> T:
    """out = min(input, clip_value_max)."""

def clamp_max_tensor(input: T, max: Operand, *, out: Out | None = None) -> T:
    """out = min(input, max)."""

def clamp_min(input: T, clip_value_min: Number, *, out: Out | None = None) -> T:
    """out = max(input, clip_value_min)."""

def clamp_min_tensor(input: T, clip_value_min: Operand, *, out: Out | None = None) -> T:
    """out = max(input, clip_value_min)."""

def clamp_tensor(input: T, clip_value_min: Operand | None = None, clip_value_max: Operand | None = None, *, out: Out | None = None) -> T:
    """out = min(max(input, clip_value_min), clip_value_max); one bound may be NULL."""

def clipped_swiglu(x: T, group_index: Operand | None = None, dim: Int = -1, alpha: Float = 1.702, limit: Float = 7.0, bias: Float = 1.0, interleaved: bool = True, *, out: Out | None = None) -> T:
    """out = a * sigmoid(alpha * a) * (b + bias), for x's halves a and b, clipped at limit."""

def complex(real: T, imag: Operand, *, out: Out | None = None) -> T:
    """out = real + i imag."""

def confusion_transpose(x: T, perm: Ints, shape: Ints, transpose_first: bool, *, out: Out | None = None) -> T:
    """out = x transposed by perm and then given shape, or the other way round."""

def constant_pad_nd(input: T, pad: Ints, value: Number = 0, *, out: Out | None = None) -> T:
    """out = input with a border of value. pad holds (before, after) for the last axis, then for the one before it, and so on. A negative pad crops."""

def conv_depthwise2d(input: T, weight: Operand, kernel_size: Ints | None = None, bias: Operand | None = None, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """aclnnConvolution in 2-D with one group for each of input's channels. weight is (Cout, 1, *kernel_size)."""

def conv_tbc(input: T, weight: Operand, bias: Operand, pad: Int = 0, cube_math_type: Int = 0, *, output: Out | None = None) -> T:
    """output[t] = bias + sum over k of input[t + k - pad] @ weight[k], with zeros outside input. input is (T, B, Cin), weight is (K, Cin, Cout) and bias is (Cout)."""

class _ConvTbcBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_weight: T
    grad_bias: T
def conv_tbc_backward(self: T, input: Operand, weight: Operand, bias: Operand, pad: Int = 0, cube_math_type: Int = 0, *, grad_input: Out | None = None, grad_weight: Out | None = None, grad_bias: Out | None = None) -> _ConvTbcBackwardResult[T]:
    """The gradients of aclnnConvTbc with respect to its input, weight and bias. self is the gradient of its output, (T + 2 * pad - K + 1, B, Cout)."""

def convert_weight_to_int4_pack(weight: T, *, weight_int4_pack: Out) -> T:
    """Runs aclnnConvertWeightToINT4Pack."""

def convolution(input: T, weight: Operand, bias: Operand | None = None, stride: Ints | None = None, padding: Ints | None = None, dilation: Ints | None = None, transposed: bool = False, output_padding: Ints | None = None, groups: Int = 1, cube_math_type: Int = 0, *, output: Out | None = None) -> T:
    """output = bias + the cross-correlation of input (N, Cin, ...) with weight (Cout, Cin / groups, ...), in 1 to 3 dimensions. If transposed, its adjoint, with weight (Cin, Cout / groups, ...). bias may be NULL."""

class _ConvolutionBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_weight: T
    grad_bias: T
def convolution_backward(grad_output: T, input: Operand, weight: Operand, bias_sizes: Ints | None = None, stride: Ints | None = None, padding: Ints | None = None, dilation: Ints | None = None, transposed: bool = False, output_padding: Ints | None = None, groups: Int = 1, output_mask: Bools = ..., cube_math_type: Int = 0, *, grad_input: Out | None = None, grad_weight: Out | None = None, grad_bias: Out | None = None) -> _ConvolutionBackwardResult[T]:
    """The gradients of aclnnConvolution with respect to its input, weight and bias, given the gradient of its output. output_mask says which of the three to compute."""

def cos(input: T, *, out: Out | None = None) -> T:
    """out = cos(input)."""

def cosh(input: T, *, out: Out | None = None) -> T:
    """out = cosh(input)."""

class _CrossEntropyLossResult(_NamedTuple, _Generic[T]):
    loss_out: T
    log_prob_out: T
    zloss_out: T
    lse_for_zloss_out: T
def cross_entropy_loss(input: T, target: Operand, weight: Operand | None = None, reduction: str | None = None, ignore_index: Int = -100, label_smoothing: Float = 0.0, lse_square_scale_for_zloss: Float = 0.0, return_zloss: bool = False, *, loss_out: Out | None = None, log_prob_out: Out | None = None, zloss_out: Out | None = None, lse_for_zloss_out: Out | None = None) -> _CrossEntropyLossResult[T]:
    """log_prob_out = log_softmax(input); loss_out = the weighted, smoothed loss of target."""

def cross_entropy_loss_grad(grad_loss: T, log_prob: Operand, target: Operand, weight: Operand | None = None, grad_zloss: Operand | None = None, lse_for_zloss: Operand | None = None, reduction: str | None = None, ignore_index: Int = -100, label_smoothing: Float = 0.0, lse_square_scale_for_zloss: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnCrossEntropyLoss with respect to its input."""

class _CtcLossResult(_NamedTuple, _Generic[T]):
    neg_log_likelihood_out: T
    log_alpha_out: T
def ctc_loss(log_probs: T, targets: Operand, input_lengths: Ints, targetlengths: Ints, blank: Int = 0, zero_infinity: bool = False, *, neg_log_likelihood_out: Out | None = None, log_alpha_out: Out | None = None) -> _CtcLossResult[T]:
    """neg_log_likelihood_out = -log of the total probability of the paths that spell each target."""

def ctc_loss_backward(grad_out: T, log_probs: Operand, targets: Operand, input_lengths: Ints, target_lengths: Ints, neg_log_likelihood: Operand, log_alpha: Operand, blank: Int = 0, zero_infinity: bool = False, *, out: Out | None = None) -> T:
    """out = grad_out * (exp(log_probs) - the share of the paths that pass through each entry)."""

class _CummaxResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def cummax(input: T, dim: Int, *, values_out: Out | None = None, indices_out: Out | None = None) -> _CummaxResult[T]:
    """values_out[i] = max(input[0..i]) along dim; indices_out = where it last stands."""

class _CumminResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def cummin(input: T, dim: Int, *, values_out: Out | None = None, indices_out: Out | None = None) -> _CumminResult[T]:
    """values_out[i] = min(input[0..i]) along dim; indices_out = where it last stands."""

def cumprod(input: T, dim: Number, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out[i] = input[0] * ... * input[i] along dim."""

def cumsum(input: T, dim: Int, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out[i] = input[0] + ... + input[i] along dim."""

def cumsum_v2(input: T, dim: Int, exclusive: bool, reverse: bool, *, out: Out) -> T:
    """Runs aclnnCumsumV2."""

class _DeepNormResult(_NamedTuple, _Generic[T]):
    mean_out: T
    rstd_out: T
    y_out: T
def deep_norm(x: T, gx: Operand, beta: Operand, gamma: Operand, alpha: Float = 0.3, epsilon: Float = 1e-06, *, mean_out: Out | None = None, rstd_out: Out | None = None, y_out: Out | None = None) -> _DeepNormResult[T]:
    """y_out = layer_norm(alpha * x + gx) * gamma + beta."""

class _DeepNormGradResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dgx_out: T
    dbeta_out: T
    dgamma_out: T
def deep_norm_grad(dy: T, x: Operand, gx: Operand, gamma: Operand, mean: Operand, rstd: Operand, alpha: Float = 0.3, *, dx_out: Out | None = None, dgx_out: Out | None = None, dbeta_out: Out | None = None, dgamma_out: Out | None = None) -> _DeepNormGradResult[T]:
    """The gradients of aclnnDeepNorm."""

class _DeformableConv2dResult(_NamedTuple, _Generic[T]):
    out: T
    deform_out: T
def deformable_conv2d(x: T, weight: Operand, offset: Operand, bias: Operand | None = None, kernel_size: Ints = ..., stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., groups: Int = ..., deformable_groups: Int = ..., modulated: bool = ..., *, out: Out, deform_out: Out | None = None) -> _DeformableConv2dResult[T]:
    """Runs aclnnDeformableConv2d."""

class _DeformableConv2dBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_weight: T
    grad_offset: T
    grad_bias: T
def deformable_conv2d_backward(input: T, grad_output: Operand, offset_out: Operand, weight: Operand, offset: Operand, kernel_size: Ints, stride: Ints, padding: Ints, dilation: Ints, groups: Int, deformable_groups: Int, modulated: bool, *, grad_input: Out, grad_weight: Out, grad_offset: Out, grad_bias: Out) -> _DeformableConv2dBackwardResult[T]:
    """Runs aclnnDeformableConv2dBackward."""

def dequant_bias(x: T, weight_scale: Operand, activate_scale: Operand | None = None, bias: Operand | None = None, output_dtype: Int = ..., *, out: Out) -> T:
    """Runs aclnnDequantBias."""

class _DequantRopeQuantKvcacheResult(_NamedTuple, _Generic[T]):
    q_out: T
    k_out: T
    v_out: T
def dequant_rope_quant_kvcache(x: T, cos: Operand, sin: Operand, k_cache: Operand, v_cache: Operand, indices: Operand, scale_k: Operand, scale_v: Operand, offset_k: Operand | None = None, offset_v: Operand | None = None, weight_scale: Operand | None = None, activation_scale: Operand | None = None, bias: Operand | None = None, size_splits: Ints = ..., quant_mode: str | None = None, layout: str | None = None, kv_output: bool = ..., cache_mode: str | None = None, *, q_out: Out, k_out: Out, v_out: Out) -> _DequantRopeQuantKvcacheResult[T]:
    """Runs aclnnDequantRopeQuantKvcache."""

class _DequantSwigluQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def dequant_swiglu_quant(x: T, weight_scale: Operand | None = None, activation_scale: Operand | None = None, bias: Operand | None = None, quant_scale: Operand | None = None, quant_offset: Operand | None = None, group_index: Operand | None = None, activate_left: bool = False, quant_mode: str | None = None, *, y_out: Out | None = None, scale_out: Out | None = None) -> _DequantSwigluQuantResult[T]:
    """v = swiglu(x * weightScale * activationScale + bias); y_out = round(v / quantScale + quantOffset) if "static", or aclnnDynamicQuant of v * quantScale. groupIndex counts rows."""

class _DequantSwigluQuantV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def dequant_swiglu_quant_v2(x: T, weight_scale: Operand | None = None, activation_scale: Operand | None = None, bias: Operand | None = None, quant_scale: Operand | None = None, quant_offset: Operand | None = None, group_index: Operand | None = None, activate_left: bool = False, quant_mode: str | None = None, dst_type: Int = 2, round_mode: str | None = None, activate_dim: Int = -1, swiglu_mode: Int = 0, clamp_limit: Float = 7.0, glu_alpha: Float = 1.702, glu_bias: Float = 1.0, *, y_out: Out | None = None, scale_out: Out | None = None) -> _DequantSwigluQuantV2Result[T]:
    """aclnnDequantSwigluQuant to any narrow dtype, with the clamped forms of SwiGLU."""

def diag(input: T, diagonal: Int, *, out: Out) -> T:
    """Runs aclnnDiag."""

def diag_flat(input: T, diagonal: Int, *, out: Out) -> T:
    """Runs aclnnDiagFlat."""

def digamma(input: T, *, out: Out) -> T:
    """Runs aclnnDigamma."""

def div(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input / other."""

def div_mod(input: T, other: Operand, mode: Int = 0, *, out: Out | None = None) -> T:
    """out = input / other: exact (mode 0), truncated (1) or floored (2)."""

def div_mods(input: T, other: Number, mode: Int = 0, *, out: Out | None = None) -> T:
    """out = input / other: exact (mode 0), truncated (1) or floored (2)."""

def divs(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input / other."""

def dot(input: T, tensor: Operand, *, out: Out | None = None) -> T:
    """out = the sum of input * tensor, for two vectors."""

class _DropoutResult(_NamedTuple, _Generic[T]):
    out: T
    mask_out: T
def dropout(input: T, p: Float, train: bool, seed: Int, offset: Int, *, out: Out, mask_out: Out) -> _DropoutResult[T]:
    """Runs aclnnDropout."""

def dropout_backward(grad_output: T, mask: Operand, scale: Float, *, out: Out) -> T:
    """Runs aclnnDropoutBackward."""

def dropout_do_mask(input: T, mask: Operand, prob: Float, *, out: Out | None = None) -> T:
    """out = input / (1 - prob) where the bit of mask is set, and 0 elsewhere."""

def dropout_gen_mask(shape: Ints, prob: Float, seed: Int, offset: Int, *, out: Out | None = None) -> _Any:
    """out = a bit for each element of shape, lowest first, clear with probability prob."""

def dropout_gen_mask_v2(shape: Ints, prob: Float, seed: Int, offset: Int, prob_data_type: DTypeName, *, out: Out | None = None) -> _Any:
    """The same as aclnnDropoutGenMask, with prob held as prob_data_type."""

def dropout_gen_mask_v2_tensor(shape: Ints, prob: Float, seed_tensor: T, offset_tensor: Operand, offset: Int, prob_data_type: DTypeName, *, out: Out | None = None) -> T:
    """aclnnDropoutGenMaskV2, seeded by seed_tensor and offset_tensor + offset."""

class _DropoutV3Result(_NamedTuple, _Generic[T]):
    out: T
    mask_out: T
def dropout_v3(input: T, optional_noise_shape: Operand | None = None, p: Float = 0.5, seed: Int = ..., offset: Int = ..., *, out: Out | None = None, mask_out: Out | None = None) -> _DropoutV3Result[T]:
    """Draws mask_out; out = input / (1 - p) where its bit is set, and 0 elsewhere."""

def dropout_v3_grad(grad_y: T, mask: Operand, scale: Float, *, grad_x: Out | None = None) -> T:
    """grad_x = grad_y * scale where the bit of mask is set, and 0 elsewhere."""

class _DropoutV3TensorResult(_NamedTuple, _Generic[T]):
    out: T
    mask_out: T
def dropout_v3_tensor(input: T, optional_noise_shape: Operand | None = None, p: Float = 0.5, seed_tensor: Operand = ..., offset_tensor: Operand = ..., offset: Int = ..., *, out: Out | None = None, mask_out: Out | None = None) -> _DropoutV3TensorResult[T]:
    """aclnnDropoutV3, seeded by seed_tensor and offset_tensor + offset."""

def dual_level_quant_matmul_weight_nz(x1: T, x2: Operand, x1_level0_scale: Operand, x2_level0_scale: Operand, x1_level1_scale: Operand, x2_level1_scale: Operand, optional_bias: Operand, transpose_x1: bool, transpose_x2: bool, level0_group_size: Int, level1_group_size: Int, *, out: Out) -> T:
    """Runs aclnnDualLevelQuantMatmulWeightNz."""

class _DynamicBlockQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def dynamic_block_quant(x: T, min_scale: Float = 0.0, round_mode: str | None = None, dst_type: Int = 2, row_block_size: Int = 1, col_block_size: Int = 128, *, y_out: Out | None = None, scale_out: Out | None = None) -> _DynamicBlockQuantResult[T]:
    """For each block, scale_out = min(max(|x|) / the dtype's largest, 1 / min_scale) and y_out = x / scale_out."""

class _DynamicBlockQuantV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def dynamic_block_quant_v2(x: T, min_scale: Float = 0.0, round_mode: str | None = None, dst_type: Int = 2, row_block_size: Int = 1, col_block_size: Int = 128, dst_type_max: Float = 0.0, *, y_out: Out | None = None, scale_out: Out | None = None) -> _DynamicBlockQuantV2Result[T]:
    """aclnnDynamicBlockQuant, where a dst_type_max other than 0 is the peak of a hifloat8 result."""

class _DynamicMxQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    mxscale_out: T
def dynamic_mx_quant(x: T, axis: Int = -1, round_mode: str | None = None, dst_type: Int = 40, blocksize: Int = 32, scale_alg: Int = 0, *, y_out: Out | None = None, mxscale_out: Out | None = None) -> _DynamicMxQuantResult[T]:
    """For each block along axis, mxscale_out is a power of two and y_out = x / mxscale_out in 8 or 4 bits."""

class _DynamicMxQuantV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    mxscale_out: T
def dynamic_mx_quant_v2(x: T, axis: Int = -1, round_mode: str | None = None, dst_type: Int = 40, blocksize: Int = 32, scale_alg: Int = 0, dst_type_max: Float = 0.0, *, y_out: Out | None = None, mxscale_out: Out | None = None) -> _DynamicMxQuantV2Result[T]:
    """aclnnDynamicMxQuant with a peak, dst_type_max, for scale_alg 2."""

class _DynamicMxQuantV3Result(_NamedTuple, _Generic[T]):
    y_out: T
    mxscale_out: T
def dynamic_mx_quant_v3(x: T, axis: Int = -1, round_mode: str | None = None, dst_type: Int = 40, blocksize: Int = 32, scale_alg: Int = 0, dst_type_max: Float = 0.0, max_low_bound: Float = 0.0, *, y_out: Out | None = None, mxscale_out: Out | None = None) -> _DynamicMxQuantV3Result[T]:
    """aclnnDynamicMxQuantV2, where with scale_alg 1 the peak of a block is at least max_low_bound."""

class _DynamicQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def dynamic_quant(x: T, smooth_scales: Operand | None = None, *, y_out: Out | None = None, scale_out: Out | None = None) -> _DynamicQuantResult[T]:
    """With v = x * smoothScales: scale_out = max(|v|) / 127 over each row, y_out = round(v / scale_out)."""

class _DynamicQuantV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
    offset_out: T
def dynamic_quant_v2(x: T, smooth_scales: Operand | None = None, group_index: Operand | None = None, dst_type: Int = 2, *, y_out: Out | None = None, scale_out: Out | None = None, offset_out: Out | None = None) -> _DynamicQuantV2Result[T]:
    """aclnnDynamicQuant with smoothing for each group of rows. With offset_out, scale_out = (max - min) / 255, offset_out = 127 - max / scale_out and y_out = round(v / scale_out + offset_out)."""

class _DynamicQuantV3Result(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
    offset_out: T
def dynamic_quant_v3(x: T, smooth_scales: Operand | None = None, group_index: Operand | None = None, dst_type: Int = 2, is_symmetrical: bool = True, quant_mode: str = 'pertoken', *, y_out: Out | None = None, scale_out: Out | None = None, offset_out: Out | None = None) -> _DynamicQuantV3Result[T]:
    """aclnnDynamicQuantV2 over each row ("pertoken"), each column ("perchannel") or all ("pertensor")."""

class _DynamicQuantV4Result(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
    offset_out: T
def dynamic_quant_v4(x: T, smooth_scales: Operand | None = None, group_index: Operand | None = None, dst_type: Int = 2, is_symmetrical: bool = True, quant_mode: str = 'pertoken', dst_type_max: Float = 0.0, *, y_out: Out | None = None, scale_out: Out | None = None, offset_out: Out | None = None) -> _DynamicQuantV4Result[T]:
    """aclnnDynamicQuantV3, where a dst_type_max other than 0 is the peak of a hifloat8 result."""

def einsum(tensors: _Sequence[T], equation: str, *, output: Out) -> T:
    """Runs aclnnEinsum."""

def elu(input: T, alpha: Number = 1.0, scale: Number = 1.0, input_scale: Number = 1.0, *, out: Out | None = None) -> T:
    """out = scale * (input > 0 ? input : alpha * (exp(input_scale * input) - 1))."""

def elu_backward(grad_output: T, alpha: Number, scale: Number, input_scale: Number, is_result: bool, self_or_result: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of ELU, from its input or from its result."""

def embedding(weight: T, indices: Operand, *, out: Out | None = None) -> T:
    """out[i] = weight[indices[i]]."""

class _EmbeddingBagResult(_NamedTuple, _Generic[T]):
    output: T
    offset2bag: T
    bag_size: T
    max_indices: T
def embedding_bag(weight: T, indices: Operand, offsets: Operand, scale_grad_by_freq: bool = False, mode: Int = 0, sparse: bool = False, per_sample_weights: Operand | None = None, include_last_offset: bool = False, padding_idx: Int = -1, *, output: Out | None = None, offset2bag: Out | None = None, bag_size: Out | None = None, max_indices: Out | None = None) -> _EmbeddingBagResult[T]:
    """output[b] = the sum (mode 0), mean (1) or maximum of the rows of weight in bag b."""

def embedding_dense_backward(grad: T, indices: Operand, num_weights: Int, padding_idx: Int = 18446744073709551615, scale_grad_by_freq: bool = False, *, out: Out | None = None) -> T:
    """out[r] = the sum of grad[i] where indices[i] is r; row padding_idx stays zero."""

def embedding_renorm(input: T, indices: Operand, max_norm: Float, norm_type: Float = 2.0) -> T:
    """Scales the rows of input that indices names down to a norm of at most max_norm."""

def eq_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input == other."""

def eq_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input == other."""

def equal(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = whether input and other have the same shape and values."""

def erf(input: T, *, out: Out | None = None) -> T:
    """out = erf(input)."""

def erfc(input: T, *, out: Out | None = None) -> T:
    """out = erfc(input)."""

def erfinv(input: T, *, out: Out | None = None) -> T:
    """out = the number whose erf is input."""

def exp(input: T, *, out: Out | None = None) -> T:
    """out = exp(input)."""

def exp2(input: T, *, out: Out | None = None) -> T:
    """out = 2 ^ input."""

def exp_segsum(input: T, *, out: Out) -> T:
    """Runs aclnnExpSegsum."""

def exp_segsum_backward(grad_output: T, grad_self: Operand, *, grad_input: Out) -> T:
    """Runs aclnnExpSegsumBackward."""

def expand(input: T, size: Ints, *, out: Out) -> T:
    """Runs aclnnExpand."""

def expm1(input: T, *, out: Out | None = None) -> T:
    """out = exp(input) - 1."""

def eye(n: Int, m: Int | None = None, *, out: Out | None = None) -> _Any:
    """out = the n by m matrix with ones on its diagonal."""

class _FakeQuantPerChannelAffineCachemaskResult(_NamedTuple, _Generic[T]):
    out: T
    mask: T
def fake_quant_per_channel_affine_cachemask(input: T, scale: Operand, zero_point: Operand, axis: Int, quant_min: Int, quant_max: Int, *, out: Out | None = None, mask: Out | None = None) -> _FakeQuantPerChannelAffineCachemaskResult[T]:
    """aclnnFakeQuantPerTensorAffineCachemask with a scale for each position along axis."""

class _FakeQuantPerTensorAffineCachemaskResult(_NamedTuple, _Generic[T]):
    out: T
    mask: T
def fake_quant_per_tensor_affine_cachemask(input: T, scale: Operand, zero_point: Operand, fake_quant_enabled: Float = 1.0, quant_min: Int = ..., quant_max: Int = ..., *, out: Out | None = None, mask: Out | None = None) -> _FakeQuantPerTensorAffineCachemaskResult[T]:
    """With q = round(input / scale) + zero_point: out = (clamp(q, quant_min, quant_max) - zero_point) * scale, and mask says where q is in range."""

class _FastBatchNormBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_weight: T
    grad_bias: T
def fast_batch_norm_backward(grad_out: T, input: Operand, weight: Operand, running_mean: Operand, running_var: Operand, save_mean: Operand, save_invstd: Operand, training: bool, eps: Float, output_mask: Bools, version: Int, *, grad_input: Out, grad_weight: Out, grad_bias: Out) -> _FastBatchNormBackwardResult[T]:
    """Runs aclnnFastBatchNormBackward."""

def fast_gelu(input: T, *, out: Out | None = None) -> T:
    """out = input * sigmoid(1.702 input)."""

def fast_gelu_backward(grad_output: T, input: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnFastGelu at input."""

class _FastLayerNormResult(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def fast_layer_norm(input: T, normalized_shape: Ints, weight: Operand | None = None, bias: Operand | None = None, eps: Float = 1e-05, *, out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None) -> _FastLayerNormResult[T]:
    """The same as aclnnLayerNorm."""

def fatrelu_mul(input: T, threshold: Operand, *, out: Out) -> T:
    """Runs aclnnFatreluMul."""

def ffn(x: T, weight1: Operand, weight2: Operand, expert_tokens: Ints, bias1: Operand, bias2: Operand, scale: Operand, offset: Operand, deq_scale1: Operand, deq_scale2: Operand, antiquant_scale1: Operand, antiquant_scale2: Operand, antiquant_offset1: Operand, antiquant_offset2: Operand, activation: str, inner_precise: Int, *, y: Out) -> T:
    """Runs aclnnFFN."""

def ffn_v2(x: T, weight1: Operand, weight2: Operand, expert_tokens: Ints | None = None, bias1: Operand | None = None, bias2: Operand | None = None, scale: Operand | None = None, offset: Operand | None = None, deq_scale1: Operand | None = None, deq_scale2: Operand | None = None, antiquant_scale1: Operand | None = None, antiquant_scale2: Operand | None = None, antiquant_offset1: Operand | None = None, antiquant_offset2: Operand | None = None, activation: str = ..., inner_precise: Int = 0, tokens_index_flag: bool = False, *, y: Out | None = None) -> T:
    """y = activation(x @ weight1 + bias1) @ weight2 + bias2. expert_tokens shares the rows among experts."""

def ffn_v3(x: T, weight1: Operand, weight2: Operand, expert_tokens: Operand | None = None, bias1: Operand | None = None, bias2: Operand | None = None, scale: Operand | None = None, offset: Operand | None = None, deq_scale1: Operand | None = None, deq_scale2: Operand | None = None, antiquant_scale1: Operand | None = None, antiquant_scale2: Operand | None = None, antiquant_offset1: Operand | None = None, antiquant_offset2: Operand | None = None, activation: str = ..., inner_precise: Int = ..., tokens_index_flag: bool = ..., *, y: Out) -> T:
    """Runs aclnnFFNV3."""

class _FlashAttentionScoreResult(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_score(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, prefix: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionScoreResult[T]:
    """attention_out_out = dropout(softmax(mask(scale_value * query key^T))) value."""

class _FlashAttentionScoreGradResult(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dpse_out: T
def flash_attention_score_grad(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, prefix: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None) -> _FlashAttentionScoreGradResult[T]:
    """The gradients of aclnnFlashAttentionScore with respect to query, key and value."""

class _FlashAttentionScoreGradV2Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dpse_out: T
def flash_attention_score_grad_v2(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, prefix: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None) -> _FlashAttentionScoreGradV2Result[T]:
    """The gradients of aclnnFlashAttentionScoreV2. dpse_out is not written."""

class _FlashAttentionScoreGradV3Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dpse_out: T
    dsink_out: T
def flash_attention_score_grad_v3(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, sink_in: Operand | None = None, prefix: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None, dsink_out: Out | None = None) -> _FlashAttentionScoreGradV3Result[T]:
    """The gradients of aclnnFlashAttentionScoreV3. dpse_out is not written."""

class _FlashAttentionScoreGradV4Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dq_rope_out: T
    dk_rope_out: T
    dpse_out: T
    dsink_out: T
def flash_attention_score_grad_v4(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, sink_in: Operand | None = None, query_rope: Operand | None = None, key_rope: Operand | None = None, d_scale_q: Operand | None = None, d_scale_k: Operand | None = None, d_scale_v: Operand | None = None, d_scale_dy: Operand | None = None, d_scale_o: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., softmax_in_layout: str = '', inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, seed: Int = 0, offset: Int = 0, out_dtype: Int = 0, *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dq_rope_out: Out | None = None, dk_rope_out: Out | None = None, dpse_out: Out | None = None, dsink_out: Out | None = None) -> _FlashAttentionScoreGradV4Result[T]:
    """The gradients of aclnnFlashAttentionScoreV4 with respect to query, key and value."""

class _FlashAttentionScoreV2Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_score_v2(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, prefix: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionScoreV2Result[T]:
    """aclnnFlashAttentionScore, where pse_type says how the shift is applied or made."""

class _FlashAttentionScoreV3Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_score_v3(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, sink: Operand | None = None, prefix: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionScoreV3Result[T]:
    """aclnnFlashAttentionScoreV2, with a sink for each head: a further score that has no value."""

class _FlashAttentionScoreV4Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_score_v4(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, query_rope: Operand | None = None, key_rope: Operand | None = None, d_scale_q: Operand | None = None, d_scale_k: Operand | None = None, d_scale_v: Operand | None = None, sink: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, out_dtype: Int = 0, pse_type: Int = 1, softmax_out_layout: str = '', seed: Int = 0, offset: Int = 0, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionScoreV4Result[T]:
    """aclnnFlashAttentionScore, which can draw its dropout mask from seed and offset."""

class _FlashAttentionUnpaddingScoreGradResult(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dpse_out: T
def flash_attention_unpadding_score_grad(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None) -> _FlashAttentionUnpaddingScoreGradResult[T]:
    """The gradients of aclnnFlashAttentionVarLenScore. dpse_out is not written."""

class _FlashAttentionUnpaddingScoreGradV2Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dpse_out: T
def flash_attention_unpadding_score_grad_v2(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None) -> _FlashAttentionUnpaddingScoreGradV2Result[T]:
    """The gradients of aclnnFlashAttentionVarLenScoreV2. dpse_out is not written."""

class _FlashAttentionUnpaddingScoreGradV3Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dq_rope_out: T
    dk_out: T
    dk_rope_out: T
    dv_out: T
    dpse_out: T
def flash_attention_unpadding_score_grad_v3(query: T, query_rope: Operand | None = None, key_in: Operand = ..., key_in_rope: Operand | None = None, value: Operand = ..., dy: Operand = ..., pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, dq_out: Out | None = None, dq_rope_out: Out | None = None, dk_out: Out | None = None, dk_rope_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None) -> _FlashAttentionUnpaddingScoreGradV3Result[T]:
    """The gradients of aclnnFlashAttentionVarLenScoreV3. dpse_out is not written."""

class _FlashAttentionUnpaddingScoreGradV4Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dk_out: T
    dv_out: T
    dpse_out: T
def flash_attention_unpadding_score_grad_v4(query: T, key_in: Operand, value: Operand, dy: Operand, pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, softmax_in_layout: str = '', *, dq_out: Out | None = None, dk_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None) -> _FlashAttentionUnpaddingScoreGradV4Result[T]:
    """The gradients of aclnnFlashAttentionVarLenScoreV4. dpse_out is not written."""

class _FlashAttentionUnpaddingScoreGradV5Result(_NamedTuple, _Generic[T]):
    dq_out: T
    dq_rope_out: T
    dk_out: T
    dk_rope_out: T
    dv_out: T
    dpse_out: T
    dsink_out: T
def flash_attention_unpadding_score_grad_v5(query: T, query_rope: Operand | None = None, key_in: Operand = ..., key_in_rope: Operand | None = None, value: Operand = ..., dy: Operand = ..., pse_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, softmax_max: Operand | None = None, softmax_sum: Operand | None = None, softmax_in: Operand | None = None, attention_in: Operand | None = None, sink_in: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, softmax_in_layout: str = '', *, dq_out: Out | None = None, dq_rope_out: Out | None = None, dk_out: Out | None = None, dk_rope_out: Out | None = None, dv_out: Out | None = None, dpse_out: Out | None = None, dsink_out: Out | None = None) -> _FlashAttentionUnpaddingScoreGradV5Result[T]:
    """The gradients of aclnnFlashAttentionVarLenScoreV5. dpse_out is not written."""

class _FlashAttentionVarLenScoreResult(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_var_len_score(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionVarLenScoreResult[T]:
    """aclnnFlashAttentionScore for packed sequences (TND), whose ends the two arrays give."""

class _FlashAttentionVarLenScoreV2Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_var_len_score_v2(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionVarLenScoreV2Result[T]:
    """aclnnFlashAttentionVarLenScore, where pse_type says how the shift is applied or made."""

class _FlashAttentionVarLenScoreV3Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_var_len_score_v3(query: T, query_rope: Operand | None = None, key: Operand = ..., key_rope: Operand | None = None, value: Operand = ..., real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionVarLenScoreV3Result[T]:
    """aclnnFlashAttentionVarLenScoreV2, where the rope parts extend each head of query and key."""

class _FlashAttentionVarLenScoreV4Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_var_len_score_v4(query: T, key: Operand, value: Operand, real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, softmax_out_layout: str = '', *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionVarLenScoreV4Result[T]:
    """aclnnFlashAttentionVarLenScore. With "same_as_input", the statistics lie token by token."""

class _FlashAttentionVarLenScoreV5Result(_NamedTuple, _Generic[T]):
    softmax_max_out: T
    softmax_sum_out: T
    softmax_out_out: T
    attention_out_out: T
def flash_attention_var_len_score_v5(query: T, query_rope: Operand | None = None, key: Operand = ..., key_rope: Operand | None = None, value: Operand = ..., real_shift: Operand | None = None, drop_mask: Operand | None = None, padding_mask: Operand | None = None, atten_mask: Operand | None = None, sink: Operand | None = None, prefix: Ints | None = None, actual_seq_q_len: Ints | None = None, actual_seq_kv_len: Ints | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, scale_value: Float = 1.0, keep_prob: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, head_num: Int = ..., input_layout: str = ..., inner_precise: Int = 0, sparse_mode: Int = 0, pse_type: Int = 1, softmax_out_layout: str = '', *, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None, softmax_out_out: Out | None = None, attention_out_out: Out | None = None) -> _FlashAttentionVarLenScoreV5Result[T]:
    """aclnnFlashAttentionVarLenScore with the options of V2 to V4, and sinks."""

class _FlatQuantResult(_NamedTuple, _Generic[T]):
    out: T
    quant_scale: T
def flat_quant(x: T, kronecker_p1: Operand, kronecker_p2: Operand, clip_ratio: Float = 1.0, *, out: Out | None = None, quant_scale: Out | None = None) -> _FlatQuantResult[T]:
    """v = kronecker_p1 @ x[i] @ kronecker_p2; quant_scale[i] = max(|v|) * clip_ratio / 7 and out[i] = round(v / quant_scale[i]), in int4."""

class _FlatQuantV2Result(_NamedTuple, _Generic[T]):
    out: T
    quant_scale: T
def flat_quant_v2(x: T, kronecker_p1: Operand, kronecker_p2: Operand, clip_ratio: Float = 1.0, dst_type_max: Float = 0.0, *, out: Out | None = None, quant_scale: Out | None = None) -> _FlatQuantV2Result[T]:
    """aclnnFlatQuant with a peak, dst_type_max, for 4-bit floats."""

class _FlatQuantV3Result(_NamedTuple, _Generic[T]):
    out: T
    quant_scale: T
def flat_quant_v3(x: T, kronecker_p1: Operand, kronecker_p2: Operand, group_list: Operand | None = None, clip_ratio: Float = ..., dst_type_max: Float = ..., group_list_type: Int = ..., *, out: Out, quant_scale: Out) -> _FlatQuantV3Result[T]:
    """Runs aclnnFlatQuantV3."""

def flatten(input: T, axis: Int, *, out: Out) -> T:
    """Runs aclnnFlatten."""

def flip(input: T, dims: Ints, *, out: Out | None = None) -> T:
    """out = input reversed along each of dims."""

def floor(input: T, *, out: Out | None = None) -> T:
    """out = floor(input)."""

def floor_divide(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = floor(input / other)."""

def floor_divides(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = floor(input / other)."""

def fmod_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input - other * trunc(input / other)."""

def fmod_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input - other * trunc(input / other)."""

def foreach_abs(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = |x[i]|."""

def foreach_acos(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = acos(x[i])."""

def foreach_add_list(x1: _Sequence[T], x2: Operands, alpha: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + alpha * x2[i]."""

def foreach_add_list_v2(x1: _Sequence[T], x2: Operands, alpha: Number | None = None, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + alpha * x2[i]."""

def foreach_add_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] + scalar."""

def foreach_add_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] + scalars[i]."""

def foreach_add_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] + scalar."""

def foreach_addcdiv_list(x1: _Sequence[T], x2: Operands, x3: Operands, scalars: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalars[i] * x2[i] / x3[i]."""

def foreach_addcdiv_scalar(x1: _Sequence[T], x2: Operands, x3: Operands, scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalar * x2[i] / x3[i]."""

def foreach_addcdiv_scalar_list(x1: _Sequence[T], x2: Operands, x3: Operands, scalars: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalars[i] * x2[i] / x3[i]."""

def foreach_addcdiv_scalar_v2(x1: _Sequence[T], x2: Operands, x3: Operands, scalar: Number | None = None, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalar * x2[i] / x3[i]."""

def foreach_addcmul_list(x1: _Sequence[T], x2: Operands, x3: Operands, scalars: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalars[i] * x2[i] * x3[i]."""

def foreach_addcmul_scalar(x1: _Sequence[T], x2: Operands, x3: Operands, scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalar * x2[i] * x3[i]."""

def foreach_addcmul_scalar_list(x1: _Sequence[T], x2: Operands, x3: Operands, scalars: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalars[i] * x2[i] * x3[i]."""

def foreach_addcmul_scalar_v2(x1: _Sequence[T], x2: Operands, x3: Operands, scalar: Number | None = None, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + scalar * x2[i] * x3[i]."""

def foreach_asin(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = asin(x[i])."""

def foreach_atan(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = atan(x[i])."""

def foreach_copy(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i]."""

def foreach_cos(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = cos(x[i])."""

def foreach_cosh(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = cosh(x[i])."""

def foreach_div_list(x1: _Sequence[T], x2: Operands, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] / x2[i]."""

def foreach_div_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] / scalar."""

def foreach_div_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] / scalars[i]."""

def foreach_div_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] / scalar."""

def foreach_erf(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = erf(x[i])."""

def foreach_erfc(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = erfc(x[i])."""

def foreach_exp(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = exp(x[i])."""

def foreach_expm1(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = exp(x[i]) - 1."""

def foreach_lerp_list(x1: _Sequence[T], x2: Operands, weight: Operands, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + weight * (x2[i] - x1[i])."""

def foreach_lerp_scalar(x1: _Sequence[T], x2: Operands, weight: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] + weight * (x2[i] - x1[i])."""

def foreach_log(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = log(x[i])."""

def foreach_log10(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = log10(x[i])."""

def foreach_log1p(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = log(1 + x[i])."""

def foreach_log2(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = log2(x[i])."""

def foreach_maximum_list(x1: _Sequence[T], x2: Operands, *, out: Outs | None = None) -> list[T]:
    """out[i] = max(x1[i], x2[i])."""

def foreach_maximum_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = max(x[i], scalar)."""

def foreach_maximum_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = max(x[i], scalars[i])."""

def foreach_maximum_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = max(x[i], scalar)."""

def foreach_minimum_list(x1: _Sequence[T], x2: Operands, *, out: Outs | None = None) -> list[T]:
    """out[i] = min(x1[i], x2[i])."""

def foreach_minimum_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = min(x[i], scalar)."""

def foreach_minimum_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = min(x[i], scalars[i])."""

def foreach_minimum_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = min(x[i], scalar)."""

def foreach_mul_list(x1: _Sequence[T], x2: Operands, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] * x2[i]."""

def foreach_mul_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] * scalar."""

def foreach_mul_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] * scalars[i]."""

def foreach_mul_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] * scalar."""

def foreach_neg(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = -x[i]."""

class _ForeachNonFiniteCheckAndUnscaleResult(_NamedTuple, _Generic[T]):
    scaled_grads: list[T]
    found_inf: T
def foreach_non_finite_check_and_unscale(scaled_grads: _Sequence[T], found_inf: Operand, inv_scale: Operand) -> _ForeachNonFiniteCheckAndUnscaleResult[T]:
    """scaled_grads[i] *= inv_scale; found_inf becomes 1 if any value was not finite."""

def foreach_norm(x: _Sequence[T], scalar: Number = 2, *, out: Outs | None = None) -> list[T]:
    """out[i] = the norm of x[i], of the order given by scalar."""

def foreach_pow_list(x1: _Sequence[T], x2: Operands, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] ^ x2[i]."""

def foreach_pow_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] ^ scalar."""

def foreach_pow_scalar_and_tensor(scalar: Number, x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = scalar ^ x[i]."""

def foreach_pow_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] ^ scalars[i]."""

def foreach_pow_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] ^ scalar."""

def foreach_reciprocal(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = 1 / x[i]."""

def foreach_round_off_number(x: _Sequence[T], round_mode: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] rounded: 1 to even, 2 down, 3 up, 4 away at ties, 5 to zero; 7 the fraction."""

def foreach_round_off_number_v2(x: _Sequence[T], round_mode: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] rounded as round_mode says: 1 nearest, 2 floor, 3 ceil, 5 trunc, 7 frac."""

def foreach_sigmoid(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = 1 / (1 + exp(-x[i]))."""

def foreach_sign(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = -1, 0 or 1, as x[i] is below, at or above zero."""

def foreach_sin(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = sin(x[i])."""

def foreach_sinh(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = sinh(x[i])."""

def foreach_sqrt(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = sqrt(x[i])."""

def foreach_sub_list(x1: _Sequence[T], x2: Operands, alpha: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] - alpha * x2[i]."""

def foreach_sub_list_v2(x1: _Sequence[T], x2: Operands, alpha: Number | None = None, *, out: Outs | None = None) -> list[T]:
    """out[i] = x1[i] - alpha * x2[i]."""

def foreach_sub_scalar(x: _Sequence[T], scalar: Operand, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] - scalar."""

def foreach_sub_scalar_list(x: _Sequence[T], scalars: Numbers, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] - scalars[i]."""

def foreach_sub_scalar_v2(x: _Sequence[T], scalar: Number, *, out: Outs | None = None) -> list[T]:
    """out[i] = x[i] - scalar."""

def foreach_tan(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = tan(x[i])."""

def foreach_tanh(x: _Sequence[T], *, out: Outs | None = None) -> list[T]:
    """out[i] = tanh(x[i])."""

def foreach_zero_inplace(x: _Sequence[T]) -> list[T]:
    """x[i] = 0."""

def frac(input: T, *, out: Out | None = None) -> T:
    """out = input - trunc(input)."""

class _FusedAdamResult(_NamedTuple, _Generic[T]):
    params: list[T]
    grads: list[T]
    exp_avgs: list[T]
    exp_avg_sqs: list[T]
    max_exp_avg_sqs: list[T]
def fused_adam(params: _Sequence[T], grads: Operands, exp_avgs: Operands, exp_avg_sqs: Operands, max_exp_avg_sqs: Operands, state_steps: Operands, grad_scale: Operand | None = None, found_inf: Operand | None = None, lr: Float = 0.001, beta1: Float = 0.9, beta2: Float = 0.999, weight_decay: Float = 0.0, eps: Float = 1e-08, amsgrad: bool = False, maximize: bool = False) -> _FusedAdamResult[T]:
    """One step of Adam for each tensor. state_steps counts the steps before it."""

class _FusedAdamwResult(_NamedTuple, _Generic[T]):
    params: list[T]
    grads: list[T]
    exp_avgs: list[T]
    exp_avg_sqs: list[T]
    max_exp_avg_sqs: list[T]
def fused_adamw(params: _Sequence[T], grads: Operands, exp_avgs: Operands, exp_avg_sqs: Operands, max_exp_avg_sqs: Operands, state_steps: Operands, grad_scale: Operand | None = None, found_inf: Operand | None = None, lr: Float = 0.001, beta1: Float = 0.9, beta2: Float = 0.999, weight_decay: Float = 0.01, eps: Float = 1e-08, amsgrad: bool = False, maximize: bool = False) -> _FusedAdamwResult[T]:
    """One step of AdamW for each tensor. state_steps counts the steps before it."""

class _FusedCrossEntropyLossWithMaxSumResult(_NamedTuple, _Generic[T]):
    loss_out: T
    soft_max_out: T
def fused_cross_entropy_loss_with_max_sum(logits_max: T, sum_exp_logits: Operand, predicted_logits: Operand, label_smoothing: Float = 0.0, input: Operand | None = None, weight: Operand | None = None, vocab_parallel_logits: Operand | None = None, *, loss_out: Out | None = None, soft_max_out: Out | None = None) -> _FusedCrossEntropyLossWithMaxSumResult[T]:
    """loss_out = log(sum_exp_logits) - predicted_logits, and the softmax of the logits."""

class _FusedInferAttentionScoreResult(_NamedTuple, _Generic[T]):
    attention_out: T
    softmax_lse: T
def fused_infer_attention_score(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, block_table: Operand | None = None, query_padding_size: Operand | None = None, kv_padding_size: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, inner_precise: Int = 0, block_size: Int = 0, antiquant_mode: Int = 0, softmax_lse_flag: bool = False, *, attention_out: Out | None = None, softmax_lse: Out | None = None) -> _FusedInferAttentionScoreResult[T]:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value, over a cache that may be paged."""

class _FusedInferAttentionScoreV2Result(_NamedTuple, _Generic[T]):
    attention_out: T
    softmax_lse: T
def fused_infer_attention_score_v2(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, block_table: Operand | None = None, query_padding_size: Operand | None = None, kv_padding_size: Operand | None = None, key_antiquant_scale: Operand | None = None, key_antiquant_offset: Operand | None = None, value_antiquant_scale: Operand | None = None, value_antiquant_offset: Operand | None = None, key_shared_prefix: Operand | None = None, value_shared_prefix: Operand | None = None, actual_shared_prefix_len: Ints | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, inner_precise: Int = 0, block_size: Int = 0, antiquant_mode: Int = 0, softmax_lse_flag: bool = False, key_antiquant_mode: Int = 0, value_antiquant_mode: Int = 0, *, attention_out: Out | None = None, softmax_lse: Out | None = None) -> _FusedInferAttentionScoreV2Result[T]:
    """attention_out = softmax(mask(scale_value * query key^T + pseShift)) value, over a cache that may be paged."""

class _FusedInferAttentionScoreV3Result(_NamedTuple, _Generic[T]):
    attention_out: T
    softmax_lse: T
def fused_infer_attention_score_v3(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, block_table: Operand | None = None, query_padding_size: Operand | None = None, kv_padding_size: Operand | None = None, key_antiquant_scale: Operand | None = None, key_antiquant_offset: Operand | None = None, value_antiquant_scale: Operand | None = None, value_antiquant_offset: Operand | None = None, key_shared_prefix: Operand | None = None, value_shared_prefix: Operand | None = None, actual_shared_prefix_len: Ints | None = None, query_rope: Operand | None = None, key_rope: Operand | None = None, key_rope_antiquant_scale: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, inner_precise: Int = 0, block_size: Int = 0, antiquant_mode: Int = 0, softmax_lse_flag: bool = False, key_antiquant_mode: Int = 0, value_antiquant_mode: Int = 0, *, attention_out: Out | None = None, softmax_lse: Out | None = None) -> _FusedInferAttentionScoreV3Result[T]:
    """attention_out = softmax(mask(scale_value * query key^T + pseShift)) value, over a cache that may be paged."""

class _FusedInferAttentionScoreV4Result(_NamedTuple, _Generic[T]):
    attention_out: T
    softmax_lse: T
def fused_infer_attention_score_v4(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, block_table: Operand | None = None, query_padding_size: Operand | None = None, kv_padding_size: Operand | None = None, key_antiquant_scale: Operand | None = None, key_antiquant_offset: Operand | None = None, value_antiquant_scale: Operand | None = None, value_antiquant_offset: Operand | None = None, key_shared_prefix: Operand | None = None, value_shared_prefix: Operand | None = None, actual_shared_prefix_len: Ints | None = None, query_rope: Operand | None = None, key_rope: Operand | None = None, key_rope_antiquant_scale: Operand | None = None, dequant_scale_query: Operand | None = None, learnable_sink: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, inner_precise: Int = 0, block_size: Int = 0, antiquant_mode: Int = 0, softmax_lse_flag: bool = False, key_antiquant_mode: Int = 0, value_antiquant_mode: Int = 0, query_quant_mode: Int = 0, *, attention_out: Out | None = None, softmax_lse: Out | None = None) -> _FusedInferAttentionScoreV4Result[T]:
    """attention_out = softmax(mask(scale_value * query key^T + pseShift)) value, over a cache that may be paged."""

class _FusedInferAttentionScoreV5Result(_NamedTuple, _Generic[T]):
    attention_out: T
    softmax_lse: T
def fused_infer_attention_score_v5(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, block_table: Operand | None = None, query_padding_size: Operand | None = None, kv_padding_size: Operand | None = None, key_antiquant_scale: Operand | None = None, key_antiquant_offset: Operand | None = None, value_antiquant_scale: Operand | None = None, value_antiquant_offset: Operand | None = None, key_shared_prefix: Operand | None = None, value_shared_prefix: Operand | None = None, actual_shared_prefix_len: Ints | None = None, query_rope: Operand | None = None, key_rope: Operand | None = None, key_rope_antiquant_scale: Operand | None = None, dequant_scale_query: Operand | None = None, learnable_sink: Operand | None = None, q_start_idx: Ints | None = None, kv_start_idx: Ints | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, inner_precise: Int = 0, block_size: Int = 0, antiquant_mode: Int = 0, softmax_lse_flag: bool = False, key_antiquant_mode: Int = 0, value_antiquant_mode: Int = 0, query_quant_mode: Int = 0, pse_type: Int = 0, *, attention_out: Out | None = None, softmax_lse: Out | None = None) -> _FusedInferAttentionScoreV5Result[T]:
    """attention_out = softmax(mask(scale_value * query key^T + pseShift)) value, over a cache that may be paged."""

class _FusedLinearCrossEntropyLossGradResult(_NamedTuple, _Generic[T]):
    input_grad_out: T
    weight_grad_out: T
def fused_linear_cross_entropy_loss_grad(grad: T, input: Operand, weight: Operand, target_mask: Operand, masked_target: Operand, label_smoothing: Float = 0.0, logits_max: Operand | None = None, sum_exp_logits: Operand | None = None, softmax: Operand | None = None, *, input_grad_out: Out | None = None, weight_grad_out: Out | None = None) -> _FusedLinearCrossEntropyLossGradResult[T]:
    """The gradients of input and weight under the cross entropy of input @ weight^T."""

class _FusedLinearOnlineMaxSumResult(_NamedTuple, _Generic[T]):
    logits_max_local_out: T
    sum_exp_logits_local_out: T
    predicted_logits_local_out: T
    target_mask_out: T
    masked_target_out: T
    vocab_parallel_logits_out: T
def fused_linear_online_max_sum(input: T, weight: Operand, target: Operand, vocab_start_index: Int, vocab_end_index: Int, *, logits_max_local_out: Out | None = None, sum_exp_logits_local_out: Out | None = None, predicted_logits_local_out: Out | None = None, target_mask_out: Out | None = None, masked_target_out: Out | None = None, vocab_parallel_logits_out: Out | None = None) -> _FusedLinearOnlineMaxSumResult[T]:
    """The row maxima, sums of exponentials and target logits of input @ weight^T."""

def fused_matmul(x1: T, x2: Operand, bias: Operand | None = None, x3: Operand | None = None, fused_op_type: str = '', cube_math_type: Int = 0, *, y: Out | None = None) -> T:
    """y = x1 @ x2 + bias, then "relu", "gelu_erf", "gelu_tanh", "16cast32", or "add" or "mul" with x3."""

def fused_quant_matmul(x1: T, x2: Operand, x1_scale: Operand, x2_scale: Operand, y_scale: Operand | None = None, x1_offset: Operand | None = None, x2_offset: Operand | None = None, y_offset: Operand | None = None, bias: Operand | None = None, x3: Operand | None = None, fused_op_type: str = 'gelu_erf', group_size: Int = 0, *, out: Out | None = None) -> T:
    """out = gelu(x1 @ x2 * x2_scale * x1_scale + bias). An int32 bias is added before the scales."""

def fused_quant_matmul_weight_nz(x1: T, x2: Operand, x1_scale: Operand, x2_scale: Operand, y_scale: Operand | None = None, x1_offset: Operand | None = None, x2_offset: Operand | None = None, y_offset: Operand | None = None, bias: Operand | None = None, x3: Operand | None = None, fused_op_type: str = 'gelu_erf', group_size: Int = 0, *, out: Out | None = None) -> T:
    """aclnnFusedQuantMatmul for x2 in FRACTAL_NZ."""

class _FusedSgdResult(_NamedTuple, _Generic[T]):
    params: list[T]
    grads: list[T]
    momentum_buffer_list: list[T]
def fused_sgd(params: _Sequence[T], grads: Operands, momentum_buffer_list: Operands | None = None, grad_scale: Operand | None = None, weight_decay: Float = 0.0, momentum: Float = 0.0, lr: Float = 0.001, dampening: Float = 0.0, nesterov: bool = False, maximize: bool = False, is_first_step: bool = False) -> _FusedSgdResult[T]:
    """One step of SGD, in place; the gradients are divided by the scale first."""

def gather(input: T, dim: Int, index: Operand, *, out: Out | None = None) -> T:
    """out[i][j] = input[index[i][j]][j] for dim 0, and likewise for the others."""

def gather_nd(input: T, indices: Operand, negative_index_support: bool, *, out: Out) -> T:
    """Runs aclnnGatherNd."""

class _GatherPaKvCacheResult(_NamedTuple, _Generic[T]):
    key: T
    value: T
def gather_pa_kv_cache(key_cache: T, value_cache: Operand, block_tables: Operand, seq_lens: Operand, key: Operand, value: Operand, seq_offset: Operand | None = None, cache_mode: str | None = None, is_seq_lens_cumsum: bool = False) -> _GatherPaKvCacheResult[T]:
    """key and value = each sequence's tokens in the paged caches, end to end."""

def gather_v2(input: T, dim: Int, index: Operand, *, out: Out) -> T:
    """Runs aclnnGatherV2."""

def gather_v3(input: T, dim: Int, index: Operand, batch_dims: Int = 0, mode: Int = 1, *, out: Out | None = None) -> T:
    """out = the slices of input that index names along dim; batch_dims leading axes pair up."""

def gcd(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = the greatest common divisor of input and other."""

def ge_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input >= other."""

def ge_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input >= other."""

class _GeGluResult(_NamedTuple, _Generic[T]):
    out: T
    out_gelu: T
def geglu(input: T, dim: Int = -1, approximate: Int = 1, *, out: Out | None = None, out_gelu: Out | None = None) -> _GeGluResult[T]:
    """out_gelu = gelu(b); out = a * out_gelu, where a and b are the halves of input along dim."""

def geglu_backward(grad_output: T, input: Operand, gelu: Operand, dim: Int = -1, approximate: Int = 1, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnGeGlu with respect to input."""

class _GeGluV3Result(_NamedTuple, _Generic[T]):
    out: T
    out_gelu: T
def geglu_v3(input: T, dim: Int = -1, approximate: Int = 1, activate_left: bool = False, *, out: Out | None = None, out_gelu: Out | None = None) -> _GeGluV3Result[T]:
    """As aclnnGeGlu; with activate_left the halves change places."""

def geglu_v3_backward(grad_output: T, input: Operand, gelu: Operand, dim: Int = -1, approximate: Int = 1, activate_left: bool = False, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnGeGluV3 with respect to input."""

def gelu(input: T, *, out: Out | None = None) -> T:
    """out = input * Phi(input), by the tanh approximation."""

def gelu_backward(grad_output: T, input: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of GELU's tanh approximation at input."""

def gelu_backward_v2(grad_output: T, input: Operand, approximate: str = 'none', *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of GELU at input; approximate is "none" or "tanh"."""

def gelu_mul(input: T, approximate: str | None = None, *, out: Out | None = None) -> T:
    """out = gelu(a) * b, where a and b are the halves of input's last axis."""

class _GeluQuantResult(_NamedTuple, _Generic[T]):
    y: T
    out_scale: T
def gelu_quant(input: T, input_scale: Operand | None = None, input_offset: Operand | None = None, approximate: str = 'none', quant_mode: str = 'dynamic', round_mode: str = 'rint', dst_type: Int = 2, *, y: Out | None = None, out_scale: Out | None = None) -> _GeluQuantResult[T]:
    """v = gelu(input) * inputScale; y = round(v + inputOffset) if "static", or aclnnDynamicQuant of v."""

def gelu_v2(x: T, approximate: Int = 0, *, y: Out | None = None) -> T:
    """y = x * Phi(x); approximate 1 asks for the tanh approximation."""

def gemm(a: T, b: Operand, c: Operand, alpha: Float, beta: Float, trans_a: Int, trans_b: Int, cube_math_type: Int = 0, *, out: Out) -> T:
    """Runs aclnnGemm."""

class _GemmaRmsNormResult(_NamedTuple, _Generic[T]):
    y_out: T
    rstd_out: T
def gemma_rms_norm(x: T, gamma: Operand, epsilon: Float = 1e-06, *, y_out: Out | None = None, rstd_out: Out | None = None) -> _GemmaRmsNormResult[T]:
    """y_out = x * rstd_out * (1 + gamma); rstd_out = 1 / sqrt(mean(x^2) + epsilon)."""

def ger(input: T, vec2: Operand, *, out: Out | None = None) -> T:
    """out[i, j] = input[i] * vec2[j]."""

def global_average_pool(input: T, *, out: Out) -> T:
    """Runs aclnnGlobalAveragePool."""

def global_max_pool(input: T, *, out: Out) -> T:
    """Runs aclnnGlobalMaxPool."""

def glu(input: T, dim: Int = -1, *, out: Out | None = None) -> T:
    """out = a * sigmoid(b), where a and b are the halves of input along dim."""

def glu_backward(grad_out: T, input: Operand, dim: Int = -1, *, out: Out | None = None) -> T:
    """out = the gradient of aclnnGlu for input."""

def grid_sampler_2d(input: T, grid: Operand, interpolation_mode: Int = 0, padding_mode: Int = 0, align_corners: bool = False, *, out: Out | None = None) -> T:
    """out = input sampled at grid's (x, y) in -1..1, as torch.grid_sampler_2d."""

class _GridSampler2DBackwardResult(_NamedTuple, _Generic[T]):
    input_grad: T
    grid_grad: T
def grid_sampler_2d_backward(grad_output: T, input: Operand, grid: Operand, interpolation_mode: Int = 0, padding_mode: Int = 0, align_corners: bool = False, output_mask: Bools = ..., *, input_grad: Out | None = None, grid_grad: Out | None = None) -> _GridSampler2DBackwardResult[T]:
    """The gradients of aclnnGridSampler2D's input and grid that output_mask asks for."""

def grid_sampler_3d(input: T, grid: Operand, interpolation_mode: Int = 0, padding_mode: Int = 0, align_corners: bool = False, *, out: Out | None = None) -> T:
    """out = input sampled at grid's (x, y, z) in -1..1, as torch.grid_sampler_3d."""

class _GridSampler3DBackwardResult(_NamedTuple, _Generic[T]):
    input_grad: T
    grid_grad: T
def grid_sampler_3d_backward(grad_output: T, input: Operand, grid: Operand, interpolation_mode: Int = 0, padding_mode: Int = 0, align_corners: bool = False, output_mask: Bools = ..., *, input_grad: Out | None = None, grid_grad: Out | None = None) -> _GridSampler3DBackwardResult[T]:
    """The gradients of aclnnGridSampler3D's input and grid that output_mask asks for."""

class _GroupNormResult(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def group_norm(input: T, gamma: Operand | None = None, beta: Operand | None = None, n: Int | None = None, c: Int | None = None, hx_w: Int | None = None, group: Int = ..., eps: Float = 1e-05, *, out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None) -> _GroupNormResult[T]:
    """out = (input - mean) / sqrt(var + eps) * gamma + beta over each group of channels."""

class _GroupNormBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_gamma_out: T
    grad_beta_out: T
def group_norm_backward(grad_out: T, input: Operand, mean: Operand, rstd: Operand, gamma: Operand | None = None, n: Int | None = None, c: Int | None = None, hx_w: Int | None = None, group: Int = ..., output_mask: Bools = ..., *, grad_input: Out | None = None, grad_gamma_out: Out | None = None, grad_beta_out: Out | None = None) -> _GroupNormBackwardResult[T]:
    """The gradients of aclnnGroupNorm that output_mask selects: input, gamma, beta."""

class _GroupNormSiluResult(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def group_norm_silu(input: T, gamma: Operand | None = None, beta: Operand | None = None, group: Int = ..., eps: Float = 1e-05, *, out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None) -> _GroupNormSiluResult[T]:
    """out = silu(group_norm(input) * gamma + beta)."""

class _GroupNormSiluQuantResult(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def group_norm_silu_quant(input: T, gamma: Operand, beta: Operand, quant_scale: Operand, group: Int, eps: Float, activate_silu: bool, *, out: Out, mean_out: Out, rstd_out: Out) -> _GroupNormSiluQuantResult[T]:
    """Runs aclnnGroupNormSiluQuant."""

class _GroupNormSiluV2Result(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def group_norm_silu_v2(input: T, gamma: Operand | None = None, beta: Operand | None = None, group: Int = ..., eps: Float = 1e-05, activate_silu: bool = True, *, out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None) -> _GroupNormSiluV2Result[T]:
    """As aclnnGroupNormSilu; without activate_silu, a plain group norm."""

class _GroupNormSwishResult(_NamedTuple, _Generic[T]):
    y_out: T
    mean_out: T
    rstd_out: T
def group_norm_swish(x: T, gamma: Operand, beta: Operand, num_groups: Int, data_format: str | None = None, eps: Float = 1e-05, activate_swish: bool = True, swish_scale: Float = 1.0, *, y_out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None) -> _GroupNormSwishResult[T]:
    """z = group_norm(x) * gamma + beta; y_out = z * sigmoid(swish_scale * z) if activate_swish."""

class _GroupNormSwishGradResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dgamma_out: T
    dbeta_out: T
def group_norm_swish_grad(dy: T, mean: Operand, rstd: Operand, x: Operand, gamma: Operand, beta: Operand, num_groups: Int, data_format: str | None = None, swish_scale: Float = 1.0, dgamma_is_require: bool = True, dbeta_is_require: bool = True, *, dx_out: Out | None = None, dgamma_out: Out | None = None, dbeta_out: Out | None = None) -> _GroupNormSwishGradResult[T]:
    """The gradients of aclnnGroupNormSwish."""

def group_quant(x: T, scale: Operand, group_index: Operand, offset: Operand | None = None, dst_type: Int = 2, *, y: Out | None = None) -> T:
    """y = round(x * scale[g] + offset), where row i is in group g if group_index[g - 1] <= i < group_index[g]."""

def grouped_bias_add_grad(grad_y: T, group_idx: Operand | None = None, *, out: Out) -> T:
    """Runs aclnnGroupedBiasAddGrad."""

def grouped_bias_add_grad_v2(grad_y: T, group_idx: Operand | None = None, group_idx_type: Int = ..., *, out: Out) -> T:
    """Runs aclnnGroupedBiasAddGradV2."""

def grouped_dynamic_mx_quant(x: T, group_index: Operand, round_mode: str, dst_type: Int, blocksize: Int, y: Operand, *, mxscale: Out) -> T:
    """Runs aclnnGroupedDynamicMxQuant."""

def grouped_dynamic_mx_quant_v2(x: T, group_index: Operand, round_mode: str, dst_type: Int, blocksize: Int, scale_alg: Int, dst_type_max: Float, y: Operand, *, mxscale: Out) -> T:
    """Runs aclnnGroupedDynamicMxQuantV2."""

def grouped_matmul(x: _Sequence[T], weight: Operands, bias: Operands | None = None, scale: Operands | None = None, offset: Operands | None = None, antiquant_scale: Operands | None = None, antiquant_offset: Operands | None = None, group_list: Ints | None = None, split_item: Int = 0, *, y: Outs | None = None) -> list[T]:
    """out[g] = x[g] @ weight[g] + bias[g] for each group g, scaled where they are quantised."""

def grouped_matmul_add(x: T, weight: Operand, group_list: Operand, y: Operand, transpose_x: bool = True, transpose_weight: bool = False, group_type: Int = 2) -> T:
    """y[g] += x[g].T @ weight[g], where the groups g split the first axis of both."""

def grouped_matmul_add_v2(x: T, weight: Operand, group_list: Operand, y: Operand, transpose_x: bool = True, transpose_weight: bool = False, group_type: Int = 2, group_list_type: Int = 0) -> T:
    """y[g] += x[g].T @ weight[g], where the groups g split the first axis of both."""

def grouped_matmul_all_reduce(x: _Sequence[T], weight: Operands, bias: Operands, group_list: Ints | None = None, split_item: Int = ..., group: str = ..., reduce_op: str = ..., comm_turn: Int = ..., stream_mode: Int = ..., *, y: Outs) -> list[T]:
    """Runs aclnnGroupedMatMulAllReduce."""

def grouped_matmul_finalize_routing_weight_nz(x: T, w: Operand, scale: Operand | None = None, bias: Operand | None = None, pertoken_scale: Operand | None = None, group_list: Operand | None = None, shared_input: Operand | None = None, logit: Operand | None = None, row_index: Operand | None = None, dtype: Int = ..., shared_input_weight: Float = ..., shared_input_offset: Int = ..., transpose_x: bool = ..., transpose_w: bool = ..., group_list_type: Int = ..., *, y: Out) -> T:
    """Runs aclnnGroupedMatmulFinalizeRoutingWeightNz."""

class _GroupedMatmulSwigluQuantResult(_NamedTuple, _Generic[T]):
    output: T
    output_scale: T
    output_offset: T
def grouped_matmul_swiglu_quant(x: T, weight: Operand, bias: Operand, offset: Operand, weight_scale: Operand, x_scale: Operand, group_list: Operand, *, output: Out, output_scale: Out, output_offset: Out) -> _GroupedMatmulSwigluQuantResult[T]:
    """Runs aclnnGroupedMatmulSwigluQuant."""

class _GroupedMatmulSwigluQuantV2Result(_NamedTuple, _Generic[T]):
    output: T
    output_scale: T
def grouped_matmul_swiglu_quant_v2(x: T, weight: Operands, weight_scale: Operands, weight_assist_matrix: Operands, bias: Operand | None = None, x_scale: Operand = ..., smooth_scale: Operand | None = None, group_list: Operand = ..., dequant_mode: Int = 0, dequant_dtype: Int = 0, quant_mode: Int = 0, group_list_type: Int = 0, tuning_config: Ints | None = None, *, output: Out | None = None, output_scale: Out | None = None) -> _GroupedMatmulSwigluQuantV2Result[T]:
    """output, output_scale = quantised rows of silu(a) * b, where [a, b] = x[g] @ weight[g], scaled."""

class _GroupedMatmulSwigluQuantWeightNZResult(_NamedTuple, _Generic[T]):
    output: T
    output_scale: T
def grouped_matmul_swiglu_quant_weight_nz(x: T, weight: Operand, bias: Operand | None = None, offset: Operand | None = None, weight_scale: Operand = ..., x_scale: Operand = ..., group_list: Operand = ..., output_offset: Operand | None = None, *, output: Out | None = None, output_scale: Out | None = None) -> _GroupedMatmulSwigluQuantWeightNZResult[T]:
    """output, output_scale = quantised rows of silu(a) * b, where [a, b] = x[g] @ weight[g], scaled."""

class _GroupedMatmulSwigluQuantWeightNzV2Result(_NamedTuple, _Generic[T]):
    output: T
    output_scale: T
def grouped_matmul_swiglu_quant_weight_nz_v2(x: T, weight: Operands, weight_scale: Operands, weight_assist_matrix: Operands, bias: Operand | None = None, x_scale: Operand = ..., smooth_scale: Operand | None = None, group_list: Operand = ..., dequant_mode: Int = 0, dequant_dtype: Int = 0, quant_mode: Int = 0, group_list_type: Int = 0, tuning_config: Ints | None = None, *, output: Out | None = None, output_scale: Out | None = None) -> _GroupedMatmulSwigluQuantWeightNzV2Result[T]:
    """output, output_scale = quantised rows of silu(a) * b, where [a, b] = x[g] @ weight[g], scaled."""

def grouped_matmul_v2(x: _Sequence[T], weight: Operands, bias: Operands | None = None, scale: Operands | None = None, offset: Operands | None = None, antiquant_scale: Operands | None = None, antiquant_offset: Operands | None = None, group_list: Ints | None = None, split_item: Int = 0, group_type: Int = ..., *, y: Outs | None = None) -> list[T]:
    """out[g] = x[g] @ weight[g] + bias[g] for each group g, scaled where they are quantised."""

def grouped_matmul_v3(x: _Sequence[T], weight: Operands, bias: Operands | None = None, scale: Operands | None = None, offset: Operands | None = None, antiquant_scale: Operands | None = None, antiquant_offset: Operands | None = None, group_list: Operand | None = None, split_item: Int = 0, group_type: Int = ..., *, y: Outs | None = None) -> list[T]:
    """out[g] = x[g] @ weight[g] + bias[g] for each group g, scaled where they are quantised."""

def grouped_matmul_v4(x: _Sequence[T], weight: Operands, bias: Operands | None = None, scale: Operands | None = None, offset: Operands | None = None, antiquant_scale: Operands | None = None, antiquant_offset: Operands | None = None, per_token_scale: Operands | None = None, group_list: Operand | None = None, activation_input: Operands | None = None, activation_quant_scale: Operands | None = None, activation_quant_offset: Operands | None = None, split_item: Int = 0, group_type: Int = ..., group_list_type: Int = 0, act_type: Int = 0, activation_feature_out: Operands | None = None, dyn_quant_scale_out: Operands | None = None, *, out: Outs | None = None) -> list[T]:
    """out[g] = x[g] @ weight[g] + bias[g] for each group g, scaled where they are quantised."""

def grouped_matmul_v5(x: _Sequence[T], weight: Operands, bias: Operands | None = None, scale: Operands | None = None, offset: Operands | None = None, antiquant_scale: Operands | None = None, antiquant_offset: Operands | None = None, per_token_scale: Operands | None = None, group_list: Operand | None = None, activation_input: Operands | None = None, activation_quant_scale: Operands | None = None, activation_quant_offset: Operands | None = None, split_item: Int = 0, group_type: Int = ..., group_list_type: Int = 0, act_type: Int = 0, tuning_config: Ints | None = None, activation_feature_out: Operands | None = None, dyn_quant_scale_out: Operands | None = None, *, out: Outs | None = None) -> list[T]:
    """out[g] = x[g] @ weight[g] + bias[g] for each group g, scaled where they are quantised."""

def grouped_matmul_weight_nz(x: _Sequence[T], weight: Operands, bias: Operands | None = None, scale: Operands | None = None, offset: Operands | None = None, antiquant_scale: Operands | None = None, antiquant_offset: Operands | None = None, per_token_scale: Operands | None = None, group_list: Operand | None = None, activation_input: Operands | None = None, activation_quant_scale: Operands | None = None, activation_quant_offset: Operands | None = None, split_item: Int = 0, group_type: Int = ..., group_list_type: Int = 0, act_type: Int = 0, tuning_config: Ints | None = None, quant_group_size: Int = 0, activation_feature_out: Operands | None = None, dyn_quant_scale_out: Operands | None = None, *, out: Outs | None = None) -> list[T]:
    """As aclnnGroupedMatmulV5, with the weights in FRACTAL_NZ."""

def grouped_quant_max(x: T, scale: Operand, group_list: Operand, round_mode: str, dst_type: Int, y: Operand, *, amax: Out) -> T:
    """Runs aclnnGroupedQuantMax."""

class _GRUResult(_NamedTuple, _Generic[T]):
    output: T
    hy: T
    r_out: list[T]
    z_out: list[T]
    n_out: list[T]
    hn_out: list[T]
    h_out: list[T]
def gru(input: T, params: Operands, hx: Operand | None = None, batch_sizes: Operand | None = None, has_bias: bool = True, num_layers: Int = 1, dropout: Float = 0.0, train: bool = False, bidirection: bool = False, batch_first: bool = False, *, output: Out | None = None, hy: Out | None = None, r_out: Outs | None = None, z_out: Outs | None = None, n_out: Outs | None = None, hn_out: Outs | None = None, h_out: Outs | None = None) -> _GRUResult[T]:
    """output and hy of torch.gru; in training, also each layer's gates and states."""

class _GRUBackwardResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dh_prev_out: T
    dparams_out: list[T]
def gru_backward(input: T, params: Operands, hx: Operand, dy: Operand, dh: Operand, r: Operands, z: Operands, n: Operands, hn: Operands, h: Operands, batch_sizes: Operand | None = None, has_bias: bool = True, num_layers: Int = 1, bidirection: bool = False, batch_first: bool = False, *, dx_out: Out | None = None, dh_prev_out: Out | None = None, dparams_out: Outs | None = None) -> _GRUBackwardResult[T]:
    """The gradients of aclnnGRU's input, hx and params, from the gates and states that it saved."""

def gt_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input > other."""

def gt_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input > other."""

def hardshrink(input: T, lambd: Number = 0.5, *, out: Out | None = None) -> T:
    """out = |input| <= lambd ? 0 : input."""

def hardshrink_backward(grad_output: T, input: Operand, lambd: Number = 0.5, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnHardshrink at input."""

def hardsigmoid(input: T, *, out: Out | None = None) -> T:
    """out = min(max(input / 6 + 1 / 2, 0), 1)."""

def hardsigmoid_backward(grad_output: T, input: Operand, *, out: Out | None = None) -> T:
    """out = grad_output * the slope of aclnnHardsigmoid at input."""

def hardswish(input: T, *, out: Out | None = None) -> T:
    """out = input * min(max(input / 6 + 1 / 2, 0), 1)."""

def hardswish_backward(grad_output: T, input: Operand, *, out: Out | None = None) -> T:
    """out = grad_output * the slope of aclnnHardswish at input."""

def hardswish_backward_v2(grad_output: T, input: Operand, *, out: Out | None = None) -> T:
    """out = grad_output * the slope of hardswish at input, which is 0 at -3 and 1 at 3."""

def hardtanh(input: T, clip_value_min: Number = -1, clip_value_max: Number = 1, *, out: Out | None = None) -> T:
    """out = min(max(input, clip_value_min), clip_value_max)."""

def hardtanh_backward(grad_output: T, input: Operand, min: Number = -1.0, max: Number = 1.0, *, out: Out | None = None) -> T:
    """out = grad_output where input lies between min and max, and 0 elsewhere."""

def heaviside(input: T, values: Operand, *, out: Out | None = None) -> T:
    """out = 0 where input < 0, values where it is 0, and else 1."""

def histc(input: T, bins: Int = 100, min: Number = 0, max: Number = 0, *, out: Out | None = None) -> T:
    """out = how many elements fall in each of bins equal intervals from min to max."""

def im2col(input: T, kernel_size: Ints, dilation: Ints = ..., padding: Ints = ..., stride: Ints = ..., *, out: Out | None = None) -> T:
    """Copies each window of input, (N, C, H, W) or (C, H, W), into a column of out."""

def im2col_backward(grad_output: T, input_size: Ints, kernel_size: Ints, dilation: Ints = ..., padding: Ints = ..., stride: Ints = ..., *, out: Out | None = None) -> T:
    """Adds each column of grad_output into its window of out, whose last two axes are input_size."""

def incre_flash_attention(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, num_heads: Int = 1, scale_value: Float = 1.0, input_layout: str = 'BSH', num_key_value_heads: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value, for one new token of each sample."""

def incre_flash_attention_v2(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, dequant_scale1: Operand | None = None, quant_scale1: Operand | None = None, dequant_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, input_layout: str = 'BSH', num_key_value_heads: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value, for one new token of each sample."""

def incre_flash_attention_v3(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, dequant_scale1: Operand | None = None, quant_scale1: Operand | None = None, dequant_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, blocktable: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, input_layout: str = 'BSH', num_key_value_heads: Int = 0, block_size: Int = 0, inner_precise: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value, for one new token of each sample."""

def incre_flash_attention_v4(query: T, key: Operands, value: Operands, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, dequant_scale1: Operand | None = None, quant_scale1: Operand | None = None, dequant_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, antiquant_scale: Operand | None = None, antiquant_offset: Operand | None = None, blocktable: Operand | None = None, kv_padding_size: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, input_layout: str = 'BSH', num_key_value_heads: Int = 0, block_size: Int = 0, inner_precise: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value, for one new token of each sample."""

def index(input: T, indices: Operands, *, out: Out | None = None) -> T:
    """out = input[indices], as in NumPy. An empty tensor in the list stands for a colon."""

def index_add(input: T, dim: Int, index: Operand, source: Operand, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = input, then slice index[i] along dim gains alpha times slice i of source."""

def index_add_v2(input: T, dim: Int, index: Operand, source: Operand, alpha: Number = 1, mode: Int = 1, *, out: Out | None = None) -> T:
    """out = input, with alpha * source added to the slices that index names along dim."""

def index_copy(input: T, dim: Int, index: Operand, source: Operand, *, out: Out | None = None) -> T:
    """out = input, then slice index[i] along dim becomes slice i of source."""

def index_fill(input: T, dim: Int, index: Operand, value: Number, *, out: Out | None = None) -> T:
    """out = input, with value in the slices along dim that index names."""

def index_fill_tensor(input: T, dim: Int, index: Ints, value: Number, *, out: Out | None = None) -> T:
    """out = input, with value in the slices along dim that index names."""

def index_put_impl(input: T, indices: Operands, values: Operand, accumulate: bool = False, unsafe: bool = False) -> T:
    """input[indices] = values, or += with accumulate. An empty tensor stands for a colon."""

def index_select(input: T, dim: Int, index: Operand, *, out: Out | None = None) -> T:
    """out = the slices of input along dim that index names."""

def inplace_acos(input: T) -> T:
    """input = acos(input)."""

def inplace_acosh(input: T) -> T:
    """input = acosh(input)."""

def inplace_add(input: T, other: Operand, alpha: Number = 1) -> T:
    """input = input + alpha * other."""

def inplace_add_relu(input: T, other: Operand, alpha: Number = 1) -> T:
    """input = max(input + alpha * other, 0)."""

def inplace_add_rms_norm(x1: T, x2: Operand, gamma: Operand, epsilon: Float = 1e-06, *, rstd_out: Out | None = None) -> T:
    """x2 = x1 + x2; x1 = rms_norm(x2) * gamma."""

def inplace_add_v3(input: Number, other: T, alpha: Number) -> T:
    """Runs aclnnInplaceAddV3."""

def inplace_addbmm(input: T, batch1: Operand, batch2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0) -> T:
    """input = beta * input + alpha * sum over b of batch1[b] @ batch2[b]."""

def inplace_addcdiv(input: T, tensor1: Operand, tensor2: Operand, value: Number = 1) -> T:
    """input = input + value * tensor1 / tensor2."""

def inplace_addcmul(input: T, tensor1: Operand, tensor2: Operand, value: Number = 1) -> T:
    """input = input + value * tensor1 * tensor2."""

def inplace_addmm(input: T, mat1: Operand, mat2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0) -> T:
    """input = beta * input + alpha * mat1 @ mat2."""

def inplace_addr(input: T, vec1: Operand, vec2: Operand, beta: Number | None = None, alpha: Number | None = None) -> T:
    """The same, written to input."""

def inplace_adds(input: T, other: Number, alpha: Number = 1) -> T:
    """input = input + alpha * other."""

def inplace_asin(input: T) -> T:
    """input = asin(input)."""

def inplace_asinh(input: T) -> T:
    """input = asinh(input)."""

def inplace_atan(input: T) -> T:
    """input = atan(input)."""

def inplace_atan2(input: T, other: Operand) -> T:
    """input = atan2(input, other)."""

def inplace_atanh(input: T) -> T:
    """input = atanh(input)."""

def inplace_baddbmm(input: T, batch1: Operand, batch2: Operand, beta: Number = 1, alpha: Number = 1, cube_math_type: Int = 0) -> T:
    """input[b] = beta * input[b] + alpha * batch1[b] @ batch2[b]."""

def inplace_bernoulli(input: T, prob: Number, seed: Int, offset: Int) -> T:
    """input = 1 with probability prob, else 0."""

def inplace_bernoulli_tensor(input: T, prob: Operand, seed: Int, offset: Int) -> T:
    """input = 1 with each element's probability in prob, else 0."""

def inplace_bitwise_and_scalar(input: T, other: Number) -> T:
    """input = input & other."""

def inplace_bitwise_and_tensor(input: T, other: Operand) -> T:
    """input = input & other."""

def inplace_bitwise_and_tensor_out(input: T, other: Operand) -> T:
    """Runs aclnnInplaceBitwiseAndTensorOut."""

def inplace_bitwise_or_scalar(input: T, other: Number) -> T:
    """input = input | other."""

def inplace_bitwise_or_tensor(input: T, other: Operand) -> T:
    """input = input | other."""

def inplace_bitwise_xor_scalar(input: T, other: Number) -> T:
    """input = input xor other, bit by bit."""

def inplace_bitwise_xor_tensor(input: T, other: Operand) -> T:
    """input = input xor other, bit by bit."""

def inplace_ceil(input: T) -> T:
    """input = ceil(input)."""

def inplace_celu(input: T, alpha: Number = 1.0) -> T:
    """input = input > 0 ? input : alpha * (exp(input / alpha) - 1)."""

def inplace_clamp_max(input: T, clip_value_max: Number) -> T:
    """input = min(input, clip_value_max)."""

def inplace_clamp_max_tensor(input: T, max: Operand) -> T:
    """input = min(input, max)."""

def inplace_clamp_min_tensor(input: T, clip_value_min: Operand) -> T:
    """input = max(input, clip_value_min)."""

def inplace_copy(input: T, src: Operand) -> T:
    """input = src, broadcast and cast."""

def inplace_cos(input: T) -> T:
    """input = cos(input)."""

def inplace_cosh(input: T) -> T:
    """input = cosh(input)."""

def inplace_cumprod(input: T, dim: Number) -> T:
    """input[i] = input[0] * ... * input[i] along dim."""

def inplace_div(input: T, other: Operand) -> T:
    """input = input / other."""

def inplace_div_mod(input: T, other: Operand, mode: Int = 0) -> T:
    """input = input / other: exact (mode 0), truncated (1) or floored (2)."""

def inplace_div_mods(input: T, other: Number, mode: Int = 0) -> T:
    """input = input / other: exact (mode 0), truncated (1) or floored (2)."""

def inplace_divs(input: T, other: Number) -> T:
    """input = input / other."""

def inplace_elu(input: T, alpha: Number = 1.0, scale: Number = 1.0, input_scale: Number = 1.0) -> T:
    """input = scale * (input > 0 ? input : alpha * (exp(input_scale * input) - 1))."""

def inplace_eq_scalar(input: T, other: Number) -> T:
    """input = input == other."""

def inplace_eq_tensor(input: T, other: Operand) -> T:
    """input = input == other."""

def inplace_erf(input: T) -> T:
    """input = erf(input)."""

def inplace_erfc(input: T) -> T:
    """input = erfc(input)."""

def inplace_erfinv(input: T) -> T:
    """input = the number whose erf is input."""

def inplace_exp(input: T) -> T:
    """input = exp(input)."""

def inplace_exp2(input: T) -> T:
    """input = 2 ^ input."""

def inplace_expm1(input: T) -> T:
    """input = exp(input) - 1."""

def inplace_fill_diagonal(input: T, fill_value: Number, wrap: bool = False) -> T:
    """input[i, i, ...] = fill_value; with wrap, a tall matrix's diagonal starts again."""

def inplace_fill_scalar(input: T, value: Number) -> T:
    """input = value."""

def inplace_fill_tensor(input: T, value: Operand) -> T:
    """input = value."""

def inplace_floor(input: T) -> T:
    """input = floor(input)."""

def inplace_floor_divide(input: T, other: Operand) -> T:
    """input = floor(input / other)."""

def inplace_floor_divides(input: T, other: Number) -> T:
    """input = floor(input / other)."""

def inplace_fmod_scalar(input: T, other: Number) -> T:
    """input = input - other * trunc(input / other)."""

def inplace_fmod_tensor(input: T, other: Operand) -> T:
    """input = input - other * trunc(input / other)."""

def inplace_frac(input: T) -> T:
    """input = input - trunc(input)."""

def inplace_ge_scalar(input: T, other: Number) -> T:
    """input = input >= other."""

def inplace_ge_tensor(input: T, other: Operand) -> T:
    """input = input >= other."""

def inplace_gt_scalar(input: T, other: Number) -> T:
    """input = input > other."""

def inplace_gt_tensor(input: T, other: Operand) -> T:
    """input = input > other."""

def inplace_hardsigmoid(input: T) -> T:
    """input = min(max(input / 6 + 1 / 2, 0), 1)."""

def inplace_hardswish(input: T) -> T:
    """input = input * min(max(input / 6 + 1 / 2, 0), 1)."""

def inplace_hardtanh(input: T, clip_value_min: Number = -1, clip_value_max: Number = 1) -> T:
    """input = min(max(input, clip_value_min), clip_value_max)."""

def inplace_index_copy(input: T, dim: Int, index: Operand, source: Operand) -> T:
    """Slice index[i] of input along dim becomes slice i of source."""

def inplace_index_fill(input: T, dim: Int, index: Operand, value: Number) -> T:
    """Writes value to the slices of input along dim that index names."""

def inplace_index_fill_tensor(input: T, dim: Int, index: Ints, value: Number) -> T:
    """Writes value to the slices of input along dim that index names."""

def inplace_le_scalar(input: T, other: Number) -> T:
    """input = input <= other."""

def inplace_le_tensor(input: T, other: Operand) -> T:
    """input = input <= other."""

def inplace_leaky_relu(input: T, negative_slope: Number = 0.01) -> T:
    """input = input > 0 ? input : negative_slope * input."""

def inplace_lerp(input: T, end: Operand, weight: Operand) -> T:
    """input = input + weight * (end - input)."""

def inplace_lerps(input: T, end: Operand, weight: Number) -> T:
    """input = input + weight * (end - input)."""

def inplace_log(input: T) -> T:
    """input = log(input)."""

def inplace_log10(input: T) -> T:
    """input = log10(input)."""

def inplace_log1p(input: T) -> T:
    """input = log(1 + input)."""

def inplace_log2(input: T) -> T:
    """input = log2(input)."""

def inplace_logical_and(input: T, other: Operand) -> T:
    """input = input && other."""

def inplace_logical_not(input: T) -> T:
    """input = !input."""

def inplace_logical_or(input: T, other: Operand) -> T:
    """input = input || other."""

def inplace_lt_scalar(input: T, other: Number) -> T:
    """input = input < other."""

def inplace_lt_tensor(input: T, other: Operand) -> T:
    """input = input < other."""

def inplace_masked_fill_scalar(input: T, mask: Operand, value: Number) -> T:
    """input = mask ? value : input."""

def inplace_masked_fill_tensor(input: T, mask: Operand, value: Operand) -> T:
    """input = mask ? value : input."""

def inplace_masked_scatter(input: T, mask: Operand, source: Operand) -> T:
    """Where mask is set, input takes the elements of source in turn."""

def inplace_matmul_all_reduce_add_rms_norm(x1: T, x2: Operand, bias: Operand, residual: Operand, gamma: Operand, epsilon: Float, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, norm_out: Out) -> T:
    """Runs aclnnInplaceMatmulAllReduceAddRmsNorm."""

def inplace_mish(input: T) -> T:
    """input = input * tanh(log(1 + exp(input)))."""

def inplace_mul(input: T, other: Operand) -> T:
    """input = input * other."""

def inplace_muls(input: T, other: Number) -> T:
    """input = input * other."""

def inplace_nan_to_num(input: T, nan: Float = 0.0, posinf: Float | None = None, neginf: Float | None = None) -> T:
    """input = input, with NaN and the infinities replaced."""

def inplace_ne_scalar(input: T, other: Number) -> T:
    """input = input != other."""

def inplace_ne_tensor(input: T, other: Operand) -> T:
    """input = input != other."""

def inplace_neg(input: T) -> T:
    """input = -input."""

def inplace_normal(input: T, mean: Float = 0.0, std: Float = 1.0, seed: Int = ..., offset: Int = ...) -> T:
    """input = mean + std * a standard normal draw."""

def inplace_normal_tensor(input: T, mean: Float = 0.0, std: Float = 1.0, seed_tensor: Operand = ..., offset_tensor: Operand = ..., offset: Int = ...) -> T:
    """aclnnInplaceNormal, seeded by seed_tensor and offset_tensor + offset."""

def inplace_one(input: T) -> T:
    """input = 1."""

def inplace_pow_tensor_scalar(input: T, exponent: Number) -> T:
    """input = input ^ exponent."""

def inplace_pow_tensor_tensor(input: T, exponent: Operand) -> T:
    """input = input ^ exponent."""

def inplace_put(input: T, index: Operand, source: Operand, accumulate: bool = False) -> T:
    """Element index[i] of the flattened input becomes, or gains, source[i]."""

def inplace_quant_matmul_all_reduce_add_rms_norm(x1: T, x2: Operand, bias: Operand, dequant_scale: Operand, residual: Operand, gamma: Operand, epsilon: Float, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, norm_out: Out) -> T:
    """Runs aclnnInplaceQuantMatmulAllReduceAddRmsNorm."""

def inplace_quant_scatter(input: T, indices: Operand, updates: Operand, quant_scales: Operand, quant_zero_points: Operand | None = None, axis: Int = -2, quant_axis: Int = -1, reduction: Int = 1) -> T:
    """input[i], from position indices[i] along axis, = round(updates[i] / quant_scales + quant_zero_points)."""

def inplace_quant_scatter_v2(input: T, indices: Operand, updates: Operand, quant_scales: Operand, quant_zero_points: Operand | None = None, axis: Int = -2, quant_axis: Int = -1, reduction: Int = 1, round_mode: str = 'rint') -> T:
    """aclnnInplaceQuantScatter, also into 8-bit floats."""

def inplace_random(input: T, from_: Int, to: Int, seed: Int, offset: Int) -> T:
    """input = whole numbers drawn evenly from_ [from_, to)."""

def inplace_random_tensor(input: T, from_: Int, to: Int, seed_tensor: Operand, offset_tensor: Operand, offset: Int) -> T:
    """aclnnInplaceRandom, seeded by seed_tensor and offset_tensor + offset."""

def inplace_random_without_from_to(input: T, seed: Int, offset: Int) -> T:
    """input = whole numbers drawn evenly from 0 to the last that its dtype can count to."""

def inplace_random_without_from_to_tensor(input: T, seed_tensor: Operand, offset_tensor: Operand, offset: Int) -> T:
    """aclnnInplaceRandomWithoutFromTo, seeded by seed_tensor and offset_tensor + offset."""

def inplace_reciprocal(input: T) -> T:
    """input = 1 / input."""

def inplace_relu(input: T) -> T:
    """input = max(input, 0)."""

def inplace_remainder_tensor_scalar(input: T, other: Number) -> T:
    """input = input - other * floor(input / other)."""

def inplace_remainder_tensor_tensor(input: T, other: Operand) -> T:
    """input = input - other * floor(input / other)."""

def inplace_renorm(input: T, p: Number, dim: Int, max_norm: Number) -> T:
    """Scales each slice of input along dim down to a p-norm of at most max_norm."""

def inplace_round(input: T) -> T:
    """input = input rounded to the nearest whole number, ties to even."""

def inplace_round_decimals(input: T, decimals: Int = 0) -> T:
    """input = input rounded to that many decimals, ties to even."""

class _InplaceRReluWithNoiseResult(_NamedTuple, _Generic[T]):
    input: T
    noise: T
def inplace_rrelu_with_noise(input: T, noise: Operand, lower: Number = 0.125, upper: Number = 0.3333333333333333, training: bool = False, seed: Int = ..., offset: Int = ...) -> _InplaceRReluWithNoiseResult[T]:
    """aclnnRReluWithNoise, written back to input."""

def inplace_rsqrt(input: T) -> T:
    """input = 1 / sqrt(input)."""

def inplace_scatter(input: T, dim: Int, index: Operand, src: Operand, reduce: Int = 0) -> T:
    """input[index[i][j]][j] = src[i][j] for dim 0. reduce 1 adds, 2 multiplies."""

def inplace_scatter_reduce(input: T, dim: Int, index: Operand, src: Operand, reduce: Int, include_self: bool = True) -> T:
    """A scatter in place: 0 replace, 1 sum, 2 product, 3 max, 4 min or 5 mean."""

def inplace_scatter_update(data: T, indices: Operand, updates: Operand, axis: Int = -2) -> T:
    """data[b] takes updates[b] as a window along axis, which starts at indices[b]."""

def inplace_scatter_value(input: T, dim: Int, index: Operand, value: Number, reduce: Int = 0) -> T:
    """input[index[i][j]][j] = value for dim 0. reduce 1 adds, 2 multiplies."""

def inplace_selu(input: T) -> T:
    """input = selu(input)."""

def inplace_sigmoid(input: T) -> T:
    """input = 1 / (1 + exp(-input))."""

def inplace_sin(input: T) -> T:
    """input = sin(input)."""

def inplace_sinc(input: T) -> T:
    """input = sin(pi input) / (pi input), and 1 at 0."""

def inplace_sinh(input: T) -> T:
    """input = sinh(input)."""

def inplace_sqrt(input: T) -> T:
    """input = sqrt(input)."""

def inplace_sub(input: T, other: Operand, alpha: Number = 1) -> T:
    """input = input - alpha * other."""

def inplace_subs(input: T, other: Number, alpha: Number = 1) -> T:
    """input = input - alpha * other."""

def inplace_tan(input: T) -> T:
    """input = tan(input)."""

def inplace_tanh(input: T) -> T:
    """input = tanh(input)."""

def inplace_threshold(input: T, threshold: Number, value: Number) -> T:
    """input = input <= threshold ? value : input."""

def inplace_tril(input: T, diagonal: Int = 0) -> T:
    """Zeroes input above the given diagonal."""

def inplace_triu(input: T, diagonal: Int = 0) -> T:
    """Zeroes input below the given diagonal."""

def inplace_trunc(input: T) -> T:
    """input = trunc(input)."""

def inplace_uniform(input: T, from_: Float = 0.0, to: Float = 1.0, seed: Int = ..., offset: Int = ...) -> T:
    """input = numbers drawn evenly from_ [from_, to)."""

def inplace_uniform_tensor(input: T, from_: Float = 0.0, to: Float = 1.0, seed_tensor: Operand = ..., offset_tensor: Operand = ..., offset: Int = ...) -> T:
    """aclnnInplaceUniform, seeded by seed_tensor and offset_tensor + offset."""

def inplace_weight_quant_matmul_all_reduce_add_rms_norm(x1: T, x2: Operand, bias: Operand, antiquant_scale: Operand, antiquant_offset: Operand, residual: Operand, gamma: Operand, epsilon: Float, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, antiquant_group_size: Int, *, norm_out: Out) -> T:
    """Runs aclnnInplaceWeightQuantMatmulAllReduceAddRmsNorm."""

def inplace_xlogy_scalar_other(input: T, other: Number) -> T:
    """input = input * log(other), and 0 where input is 0."""

def inplace_xlogy_tensor(input: T, other: Operand) -> T:
    """input = input * log(other), and 0 where input is 0."""

def inplace_zero(input: T) -> T:
    """input = 0."""

class _InstanceNormResult(_NamedTuple, _Generic[T]):
    y: T
    mean: T
    variance: T
def instance_norm(x: T, gamma: Operand, beta: Operand, data_format: str, eps: Float, *, y: Out, mean: Out, variance: Out) -> _InstanceNormResult[T]:
    """Runs aclnnInstanceNorm."""

def interleave_rope(x: T, cos: Operand, sin: Operand, *, out: Out | None = None) -> T:
    """out = y * cos + rotate_half(y) * sin, where y is x's even and then its odd elements."""

def inverse(input: T, *, out: Out | None = None) -> T:
    """out = the inverse of each square matrix in input."""

def iou(b_boxes: T, gt_boxes: Operand, mode: str, eps: Float, aligned: bool, *, overlap: Out) -> T:
    """overlap = the intersection of each pair of boxes, over their union (mode "iou") or over one of them ("iof")."""

def is_close(input: T, other: Operand, rtol: Float = 1e-05, atol: Float = 1e-08, equal_nan: bool = False, *, out: Out | None = None) -> T:
    """out = |input - other| <= atol + rtol * |other|."""

def is_finite(input: T, *, out: Out | None = None) -> T:
    """out = whether input is neither NaN nor infinite."""

def is_in_scalar_tensor(element: Number, test_elements: T, assume_unique: bool = False, invert: bool = False, *, out: Out | None = None) -> T:
    """out = whether element is among test_elements, or with invert whether it is not."""

def is_in_tensor_scalar(element: T, test_element: Number, assume_unique: bool = False, invert: bool = False, *, out: Out | None = None) -> T:
    """out = whether each element equals test_element, or with invert whether it differs."""

def is_inf(x: T, *, out: Out | None = None) -> T:
    """out = whether x is infinite."""

def is_neg_inf(input: T, *, out: Out | None = None) -> T:
    """out = input == -inf."""

def is_pos_inf(input: T, *, out: Out | None = None) -> T:
    """out = input == +inf."""

def kl_div(input: T, target: Operand, reduction: Int = 1, log_target: bool = False, *, out: Out | None = None) -> T:
    """out = target * (log(target) - input), then reduced; reduction 3 divides by the batch size."""

def kl_div_backward(grad_output: T, input: Operand, target: Operand, reduction: Int = 1, log_target: bool = False, *, out: Out | None = None) -> T:
    """The gradient of aclnnKlDiv with respect to input."""

def kl_div_target_backward(grad_output: T, input: Operand, target: Operand, reduction: Int = 1, log_target: bool = False, *, grad_target: Out | None = None) -> T:
    """grad_target = the gradient of aclnnKlDiv with respect to target."""

class _KthvalueResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def kthvalue(input: T, k: Int, dim: Int = -1, keep_dim: bool = False, *, values_out: Out | None = None, indices_out: Out | None = None) -> _KthvalueResult[T]:
    """values_out = the k-th smallest element along dim, from 1; indices_out = where it is."""

class _KvRmsNormRopeCacheResult(_NamedTuple, _Generic[T]):
    k_rope_out: T
    c_kv_out: T
def kv_rms_norm_rope_cache(kv: T, gamma: Operand, cos: Operand, sin: Operand, index: Operand, k_cache: Operand, ckv_cache: Operand, k_rope_scale: Operand | None = None, c_kv_scale: Operand | None = None, k_rope_offset: Operand | None = None, c_kv_offset: Operand | None = None, epsilon: Float = 1e-05, cache_mode: str | None = None, is_output_kv: bool = False, *, k_rope_out: Out | None = None, c_kv_out: Out | None = None) -> _KvRmsNormRopeCacheResult[T]:
    """kv = [c, k]: ckv_cache[index] = rms_norm(c) * gamma; k_cache[index] = interleave_rope(k)."""

class _KvRmsNormRopeCacheV2Result(_NamedTuple, _Generic[T]):
    k_rope_out: T
    c_kv_out: T
def kv_rms_norm_rope_cache_v2(kv: T, gamma: Operand, cos: Operand, sin: Operand, index: Operand, k_cache: Operand, ckv_cache: Operand, k_rope_scale: Operand | None = None, c_kv_scale: Operand | None = None, k_rope_offset: Operand | None = None, c_kv_offset: Operand | None = None, v: Operand | None = None, epsilon: Float = 1e-05, cache_mode: str | None = None, is_output_kv: bool = False, *, k_rope_out: Out | None = None, c_kv_out: Out | None = None) -> _KvRmsNormRopeCacheV2Result[T]:
    """As aclnnKvRmsNormRopeCache; given v, it caches v, and rms_norm(kv) with its start rotated."""

def l1_loss(input: T, target: Operand, reduction: Int = 1, *, out: Out | None = None) -> T:
    """out = |input - target|; reduction is 0 (none), 1 (mean) or 2 (sum)."""

def l1_loss_backward(grad_output: T, input: Operand, target: Operand, reduction: Int = 1, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnL1Loss with respect to input."""

class _LayerNormResult(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def layer_norm(input: T, normalized_shape: Ints, weight: Operand | None = None, bias: Operand | None = None, eps: Float = 1e-05, *, out: Out | None = None, mean_out: Out | None = None, rstd_out: Out | None = None) -> _LayerNormResult[T]:
    """out = (input - mean) / sqrt(var + eps) * weight + bias over the last axes."""

class _LayerNormBackwardResult(_NamedTuple, _Generic[T]):
    grad_input_out: T
    grad_weight_out: T
    grad_bias_out: T
def layer_norm_backward(grad_out: T, input: Operand, normalized_shape: Ints, mean: Operand, rstd: Operand, weight: Operand | None = None, bias: Operand | None = None, output_mask: Bools = ..., *, grad_input_out: Out | None = None, grad_weight_out: Out | None = None, grad_bias_out: Out | None = None) -> _LayerNormBackwardResult[T]:
    """The gradients of aclnnLayerNorm that output_mask selects: input, weight, bias."""

class _LayerNormQuantResult(_NamedTuple, _Generic[T]):
    res: T
    scale_out: T
def layer_norm_quant(x: T, gammma: Operand, beta: Operand, scale: Operand, zero_points: Operand | None = None, quant_mode: Int = ..., epsilon: Float = ..., *, res: Out, scale_out: Out) -> _LayerNormQuantResult[T]:
    """Runs aclnnLayerNormQuant."""

class _LayerNormWithImplModeResult(_NamedTuple, _Generic[T]):
    out: T
    mean_out: T
    rstd_out: T
def layer_norm_with_impl_mode(input: T, normalized_shape: Ints, weight: Operand | None = None, bias: Operand | None = None, eps: Float = ..., impl_mode: Int = ..., *, out: Out, mean_out: Out | None = None, rstd_out: Out | None = None) -> _LayerNormWithImplModeResult[T]:
    """Runs aclnnLayerNormWithImplMode."""

def le_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input <= other."""

def le_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input <= other."""

def leaky_relu(input: T, negative_slope: Number = 0.01, *, out: Out | None = None) -> T:
    """out = input > 0 ? input : negative_slope * input."""

def leaky_relu_backward(grad_output: T, input: Operand, negative_slope: Number = 0.01, self_is_result: bool = False, *, out: Out | None = None) -> T:
    """out = grad_output * the slope of aclnnLeakyRelu at input."""

def left_shift(input: T, shift_bits: Operand, *, out: Out | None = None) -> T:
    """out = input << shift_bits."""

def left_shifts(input: T, shift_bits: Number, *, out: Out | None = None) -> T:
    """out = input << shift_bits."""

def lerp(input: T, end: Operand, weight: Operand, *, out: Out | None = None) -> T:
    """out = input + weight * (end - input)."""

def lerps(input: T, end: Operand, weight: Number, *, out: Out | None = None) -> T:
    """out = input + weight * (end - input)."""

def lgamma(input: T, *, out: Out | None = None) -> T:
    """out = log|gamma(input)|."""

def linalg_cholesky(input: T, upper: bool = False, *, out: Out | None = None) -> T:
    """out = the lower triangle L with input = L @ L^T, or its transpose if upper."""

def linalg_cross(input: T, other: Operand, dim: Int = -1, *, out: Out | None = None) -> T:
    """out = the cross product of input and other along dim, whose length is 3."""

class _LinalgQrResult(_NamedTuple, _Generic[T]):
    q: T
    r: T
def linalg_qr(input: T, mode: Int = 0, *, q: Out | None = None, r: Out | None = None) -> _LinalgQrResult[T]:
    """input = q @ r. mode is 0 for reduced, 1 for complete, or 2 for r alone, with a q of shape (0)."""

def linalg_vector_norm(input: T, ord: Number = 2.0, dims: Ints = ..., keep_dim: bool = False, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out = sum(abs(input)^ord)^(1/ord) over dims."""

def linspace(start: Number, end: Number, steps: Int, *, out: Out | None = None) -> _Any:
    """out = steps evenly spaced values from start to end."""

def log(input: T, *, out: Out | None = None) -> T:
    """out = log(input)."""

def log10(input: T, *, out: Out | None = None) -> T:
    """out = log10(input)."""

def log1p(input: T, *, out: Out | None = None) -> T:
    """out = log(1 + input)."""

def log2(input: T, *, out: Out | None = None) -> T:
    """out = log2(input)."""

def log_add_exp(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = log(exp(input) + exp(other))."""

def log_add_exp2(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = log2(2 ^ input + 2 ^ other)."""

def log_sigmoid(input: T, *, out: Out | None = None) -> T:
    """out = log(sigmoid(input))."""

def log_sigmoid_backward(grad_output: T, input: Operand, buffer: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnLogSigmoid at input."""

class _LogSigmoidForwardResult(_NamedTuple, _Generic[T]):
    out: T
    buffer: T
def log_sigmoid_forward(input: T, *, out: Out | None = None, buffer: Out | None = None) -> _LogSigmoidForwardResult[T]:
    """out = log(sigmoid(input)); buffer is not used."""

def log_softmax(input: T, dim: Int, *, out: Out | None = None) -> T:
    """out = input - log(sum(exp(input))) along dim."""

def log_softmax_backward(grad_output: T, output: Operand, dim: Int, *, out: Out | None = None) -> T:
    """out = grad_output - exp(output) * sum(grad_output) along dim."""

def log_space(start: Number, end: Number, steps: Int, base: Float = 10.0, *, result: Out | None = None) -> _Any:
    """result = base to the power of steps evenly spaced values from start to end."""

def log_sum_exp(input: T, dim: Ints, keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = log(sum(exp(input))) over dim."""

def logdet(input: T, *, out: Out) -> T:
    """Runs aclnnLogdet."""

def logical_and(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input && other."""

def logical_not(input: T, *, out: Out | None = None) -> T:
    """out = !input."""

def logical_or(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input || other."""

def logical_xor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = whether exactly one of input and other is not zero."""

def logit(input: T, eps: Float = -1.0, *, out: Out | None = None) -> T:
    """out = log(z / (1 - z)), with z = input clamped to eps..1 - eps unless eps is negative."""

def logit_grad(x: T, dy: Operand, eps: Float = -1.0, *, out: Out | None = None) -> T:
    """out = dy / (x (1 - x)); outside eps..1 - eps it is 0, or NaN if eps is negative."""

class _LSTMResult(_NamedTuple, _Generic[T]):
    output: T
    hy: T
    cy: T
    i_out: list[T]
    j_out: list[T]
    f_out: list[T]
    o_out: list[T]
    h_out: list[T]
    c_out: list[T]
    tanh_c_out: list[T]
def lstm(input: T, params: Operands, hx: Operands, batch_sizes: Operand | None = None, has_bias: bool = True, num_layers: Int = 1, dropout: Float = 0.0, train: bool = False, bidirectional: bool = False, batch_first: bool = False, *, output: Out | None = None, hy: Out | None = None, cy: Out | None = None, i_out: Outs | None = None, j_out: Outs | None = None, f_out: Outs | None = None, o_out: Outs | None = None, h_out: Outs | None = None, c_out: Outs | None = None, tanh_c_out: Outs | None = None) -> _LSTMResult[T]:
    """output, hy and cy of torch.lstm; in training, also each layer's gates and states."""

class _LstmBackwardResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dh_prev_out: T
    dc_prev_out: T
    dparams_out: list[T]
def lstm_backward(input: T, hx: Operands, params: Operands, dy: Operand | None = None, dh: Operand | None = None, dc: Operand | None = None, i: Operands = ..., g: Operands = ..., f: Operands = ..., o: Operands = ..., h: Operands = ..., c: Operands = ..., tanhc: Operands = ..., batch_sizes: Operand | None = None, has_bias: bool = True, num_layers: Int = 1, dropout: Float = 0.0, train: bool = True, bidirectional: bool = False, batch_first: bool = False, output_mask: Bools | None = None, *, dx_out: Out | None = None, dh_prev_out: Out | None = None, dc_prev_out: Out | None = None, dparams_out: Outs | None = None) -> _LstmBackwardResult[T]:
    """The gradients of aclnnLSTM's input, hx and params, from the gates and states that it saved."""

def lt_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input < other."""

def lt_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input < other."""

def masked_scale(input: T, mask: Operand, scale: Float, *, out: Out | None = None) -> T:
    """out = input * mask * scale."""

def masked_select(input: T, mask: Operand, *, out: Out | None = None) -> T:
    """out = the elements of input where mask is set. out's shape shrinks to their number."""

def masked_softmax_with_rel_pos_bias(x: T, atten_mask: Operand | None = None, relative_pos_bias: Operand = ..., scale_value: Float = 1.0, inner_precision_mode: Int = 0, *, out: Out | None = None) -> T:
    """out = softmax(scale_value * x + atten_mask + relative_pos_bias)."""

def matmul(input: T, mat2: Operand, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = input @ mat2, for 1 to 6 dimensions each, by the rules of NumPy's matmul."""

def matmul_all_reduce(x1: T, x2: Operand, bias: Operand, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, output: Out) -> T:
    """Runs aclnnMatmulAllReduce."""

class _MatmulAllReduceAddRmsNormResult(_NamedTuple, _Generic[T]):
    y: T
    norm_out: T
def matmul_all_reduce_add_rms_norm(x1: T, x2: Operand, bias: Operand, residual: Operand, gamma: Operand, epsilon: Float, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, y: Out, norm_out: Out) -> _MatmulAllReduceAddRmsNormResult[T]:
    """Runs aclnnMatmulAllReduceAddRmsNorm."""

def matmul_all_reduce_v2(x1: T, x2: Operand, bias: Operand, x3: Operand, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, output: Out) -> T:
    """Runs aclnnMatmulAllReduceV2."""

def matmul_compress(x: T, weight: Operand, bias: Operand, compress_index: Operand, *, out: Out) -> T:
    """Runs aclnnMatmulCompress."""

def matmul_compress_dequant(x1: T, x2: Operand, compress_index: Operand, bias: Operand, deq_scale: Operand, offset_w: Operand, offset_x: Int, compress_info: Ints, *, out: Out) -> T:
    """Runs aclnnMatmulCompressDequant."""

def matmul_emu_split_weight(x: T, w_high: Operand, w_low: Operand, w_low_scale: Float, y_dtype: Int, *, y: Out) -> T:
    """Runs aclnnMatmulEmuSplitWeight."""

def matmul_reduce_scatter(x1: T, x2: Operand, bias: Operand, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, output: Out) -> T:
    """Runs aclnnMatmulReduceScatter."""

def matmul_weight_nz(input: T, mat2: Operand, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = input @ mat2, for a matrix mat2 in FRACTAL_NZ."""

def max(input: T, *, out: Out | None = None) -> T:
    """out = the largest element of input."""

class _MaxDimResult(_NamedTuple, _Generic[T]):
    out: T
    indices: T
def max_dim(input: T, dim: Int, keep_dim: bool = False, *, out: Out | None = None, indices: Out | None = None) -> _MaxDimResult[T]:
    """out = the largest elements along dim; indices = where each first stands."""

def max_n(tensors: _Sequence[T], *, out: Out) -> T:
    """Runs aclnnMaxN."""

def max_pool(input: T, kernel_shape: Ints, strides: Ints, auto_pad: Int, pads: Ints, dilations: Ints, ceil_mode: Int, *, out: Out) -> T:
    """Runs aclnnMaxPool."""

class _MaxPool2dWithIndicesResult(_NamedTuple, _Generic[T]):
    out: T
    indices: T
def max_pool2d_with_indices(input: T, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., ceil_mode: bool = False, *, out: Out | None = None, indices: Out | None = None) -> _MaxPool2dWithIndicesResult[T]:
    """out = each window's maximum; indices = its position within the channel."""

def max_pool2d_with_indices_backward(grad_output: T, input: Operand, indices: Operand, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., ceil_mode: bool = False, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output, added up at indices."""

class _MaxPool2dWithMaskResult(_NamedTuple, _Generic[T]):
    out: T
    indices: T
def max_pool2d_with_mask(input: T, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., ceil_mode: bool = False, *, out: Out | None = None, indices: Out | None = None) -> _MaxPool2dWithMaskResult[T]:
    """out = each window's maximum; indices is an opaque record for the backward pass."""

def max_pool2d_with_mask_backward(grad_output: T, input: Operand, indices: Operand, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., ceil_mode: bool = False, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output, added up where aclnnMaxPool2dWithMask found the maxima."""

class _MaxPool3dWithArgmaxResult(_NamedTuple, _Generic[T]):
    out: T
    indices: T
def max_pool3d_with_argmax(input: T, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., ceil_mode: bool = False, *, out: Out | None = None, indices: Out | None = None) -> _MaxPool3dWithArgmaxResult[T]:
    """out = each window's maximum; indices = its position within the channel."""

def max_pool3d_with_argmax_backward(grad_output: T, input: Operand, indices: Operand, kernel_size: Ints, stride: Ints = ..., padding: Ints = ..., dilation: Ints = ..., ceil_mode: bool = False, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output, added up at indices."""

def max_unpool2d(input: T, indices: Operand, output_size: Ints, *, out: Out | None = None) -> T:
    """out = zeros, with each element of input at its index within the channel."""

def max_unpool2d_backward(grad_output: T, input: Operand, indices: Operand, output_size: Ints, *, out: Out) -> T:
    """Runs aclnnMaxUnpool2dBackward."""

def max_unpool3d(input: T, indices: Operand, output_size: Ints, stride: Ints, padding: Ints, *, out: Out | None = None) -> T:
    """out = zeros, with each element of input at its index within the channel."""

def max_unpool3d_backward(grad_output: T, input: Operand, indices: Operand, output_size: Ints, stride: Ints, padding: Ints, *, out: Out) -> T:
    """Runs aclnnMaxUnpool3dBackward."""

def max_v2(input: T, dims: Ints, keep_dim: bool, noop_with_empty_dims: bool, *, out: Out) -> T:
    """Runs aclnnMaxV2."""

def maximum(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = max(input, other)."""

def mean(input: T, dim: Ints = ..., keep_dim: bool = False, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out = the mean of input, cast to dtype, over dim (all of them if there are none)."""

def mean_v2(input: T, dim: Ints, keep_dim: bool, noop_with_empty_axes: bool, *, out: Out) -> T:
    """Runs aclnnMeanV2."""

def median(input: T, *, values_out: Out | None = None) -> T:
    """values_out = the lower middle element of input, or NaN if it holds one."""

class _MedianDimResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def median_dim(input: T, dim: Int = -1, keep_dim: bool = False, *, values_out: Out | None = None, indices_out: Out | None = None) -> _MedianDimResult[T]:
    """values_out = the lower middle element along dim, or NaN; indices_out = where it is."""

def min(input: T, *, out: Out | None = None) -> T:
    """out = the smallest element of input."""

class _MinDimResult(_NamedTuple, _Generic[T]):
    out: T
    indices: T
def min_dim(input: T, dim: Int, keep_dim: bool = False, *, out: Out | None = None, indices: Out | None = None) -> _MinDimResult[T]:
    """out = the smallest elements along dim; indices = where each first stands."""

def min_n(tensors: _Sequence[T], *, out: Out) -> T:
    """Runs aclnnMinN."""

def minimum(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = min(input, other)."""

def mish(input: T, *, out: Out | None = None) -> T:
    """out = input * tanh(log(1 + exp(input)))."""

def mish_backward(grad_output: T, input: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnMish at input."""

class _MlaPrologResult(_NamedTuple, _Generic[T]):
    query_out: T
    query_rope_out: T
def mla_prolog(token_x: T, weight_dq: Operand, weight_uq_qr: Operand, weight_uk: Operand, weight_dkv_kr: Operand, rmsnorm_gamma_cq: Operand, rmsnorm_gamma_ckv: Operand, rope_sin: Operand, rope_cos: Operand, cache_index: Operand, kv_cache: Operand, kr_cache: Operand, dequant_scale_x: Operand | None = None, dequant_scale_w_dq: Operand | None = None, dequant_scale_w_uq_qr: Operand | None = None, dequant_scale_w_dkv_kr: Operand | None = None, quant_scale_ckv: Operand | None = None, quant_scale_ckr: Operand | None = None, smooth_scales_cq: Operand | None = None, rmsnorm_epsilon_cq: Float = ..., rmsnorm_epsilon_ckv: Float = ..., cache_mode: str | None = None, *, query_out: Out, query_rope_out: Out) -> _MlaPrologResult[T]:
    """Runs aclnnMlaProlog."""

def mm(input: T, mat2: Operand, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = input @ mat2, for input (M, K) and mat2 (K, N)."""

def modulate(input: T, scale: Operand | None = None, shift: Operand | None = None, *, out: Out) -> T:
    """Runs aclnnModulate."""

def modulate_backward(grad_output: T, input: Operand, scale: Operand, shift: Operand, grad_input: Operand, grad_scale: Operand, *, grad_shift: Out) -> T:
    """Runs aclnnModulateBackward."""

def moe_compute_expert_tokens(sorted_experts: T, num_experts: Int, *, out: Out | None = None) -> T:
    """out[e] = how many of sorted_experts are e or less: where each expert's rows end."""

def moe_distribute_combine(expand_x: T, expert_ids: Operand, expand_idx: Operand, ep_send_counts: Operand, expert_scales: Operand, tp_send_counts: Operand, x_active_mask: Operand, activation_scale: Operand, weight_scale: Operand, group_list: Operand, expand_scales: Operand, group_ep: str, ep_world_size: Int, ep_rank_id: Int, moe_expert_num: Int, group_tp: str, tp_world_size: Int, tp_rank_id: Int, expert_shard_type: Int, shared_expert_num: Int, shared_expert_rank_num: Int, global_bs: Int, out_dtype: Int, comm_quant_mode: Int, group_list_type: Int, *, x: Out) -> T:
    """Runs aclnnMoeDistributeCombine."""

class _MoeDistributeDispatchResult(_NamedTuple, _Generic[T]):
    expand_x: T
    dynamic_scales: T
    expand_idx: T
    expert_token_nums: T
    ep_recv_counts: T
    tp_recv_counts: T
    expand_scales: T
def moe_distribute_dispatch(x: T, expert_ids: Operand, scales: Operand, x_active_mask: Operand, expert_scales: Operand, group_ep: str, ep_world_size: Int, ep_rank_id: Int, moe_expert_num: Int, group_tp: str, tp_world_size: Int, tp_rank_id: Int, expert_shard_type: Int, shared_expert_num: Int, shared_expert_rank_num: Int, quant_mode: Int, global_bs: Int, expert_token_nums_type: Int, *, expand_x: Out, dynamic_scales: Out, expand_idx: Out, expert_token_nums: Out, ep_recv_counts: Out, tp_recv_counts: Out, expand_scales: Out) -> _MoeDistributeDispatchResult[T]:
    """Runs aclnnMoeDistributeDispatch."""

def moe_finalize_routing(expanded_x: T, x1: Operand, x2: Operand | None = None, bias: Operand = ..., scales: Operand = ..., expanded_row_idx: Operand = ..., expanded_expert_idx: Operand = ..., *, out: Out | None = None) -> T:
    """out = x1 + x2 + the sum over each token's experts of scales * (its row of expanded_x + bias)."""

def moe_finalize_routing_v2(expanded_x: T, expanded_row_idx: Operand, x1: Operand | None = None, x2: Operand | None = None, bias: Operand | None = None, scales: Operand | None = None, expert_idx: Operand | None = None, drop_pad_mode: Int = 0, *, out: Out | None = None) -> T:
    """out = x1 + x2 + the sum over each token's experts of scales * (its row of expanded_x + bias)."""

class _MoeFinalizeRoutingV2GradResult(_NamedTuple, _Generic[T]):
    grad_expanded_x_out: T
    grad_scales_out: T
def moe_finalize_routing_v2_grad(grad_y: T, expanded_row_idx: Operand, expanded_x: Operand | None = None, scales: Operand | None = None, expert_idx: Operand | None = None, bias: Operand | None = None, drop_pad_mode: Int = ..., active_num: Int = ..., expert_num: Int = ..., expert_capacity: Int = ..., *, grad_expanded_x_out: Out, grad_scales_out: Out) -> _MoeFinalizeRoutingV2GradResult[T]:
    """Runs aclnnMoeFinalizeRoutingV2Grad."""

def moe_finalize_routing_v4(expanded_x: T, expanded_row_idx: Operand, x1: Operand | None = None, x2: Operand | None = None, bias: Operand | None = None, scales: Operand | None = None, expert_idx: Operand | None = None, x: Operand | None = None, alpha1: Operand | None = None, alpha2: Operand | None = None, v: Operand | None = None, drop_pad_mode: Int = 0, zero_expert_range: Ints | None = None, copy_expert_range: Ints | None = None, constant_expert_range: Ints | None = None, k: Int = 1, *, out: Out | None = None) -> T:
    """out = x1 + x2 + the sum over each token's experts of scales * (its row of expanded_x + bias)."""

class _MoeGatingTopKResult(_NamedTuple, _Generic[T]):
    y_out: T
    expert_idx_out: T
    out_out: T
def moe_gating_top_k(x: T, bias: Operand | None = None, k: Int = ..., k_group: Int = 1, group_count: Int = 1, group_select_mode: Int = 0, renorm: Int = 0, norm_type: Int = 0, out_flag: bool = False, routed_scaling_factor: Float = 1.0, eps: Float = 1e-20, *, y_out: Out | None = None, expert_idx_out: Out | None = None, out_out: Out | None = None) -> _MoeGatingTopKResult[T]:
    """y_out, expert_idx_out = the k best of softmax(x) or sigmoid(x), from the best groups."""

def moe_gating_top_k_backward(x_norm: T, grad_y: Operand, expert_idx: Operand, renorm: Int = 0, norm_type: Int = 1, routed_scaling_factor: Float = 1.0, eps: Float = 1e-20, *, out: Out | None = None) -> T:
    """out = the gradient of aclnnMoeGatingTopK's sigmoid weights with respect to x."""

class _MoeGatingTopKSoftmaxResult(_NamedTuple, _Generic[T]):
    y_out: T
    expert_idx_out: T
    row_idx_out: T
def moe_gating_top_k_softmax(x: T, finished: Operand | None = None, k: Int = 1, *, y_out: Out | None = None, expert_idx_out: Out | None = None, row_idx_out: Out | None = None) -> _MoeGatingTopKSoftmaxResult[T]:
    """y_out, expert_idx_out = topk(softmax(x), k); row_idx_out numbers them column by column."""

class _MoeGatingTopKSoftmaxV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    expert_idx_out: T
    softmax_result_out: T
def moe_gating_top_k_softmax_v2(x: T, finished: Operand | None = None, k: Int = 1, renorm: Int = 0, output_softmax_result_flag: bool = False, *, y_out: Out | None = None, expert_idx_out: Out | None = None, softmax_result_out: Out | None = None) -> _MoeGatingTopKSoftmaxV2Result[T]:
    """y_out, expert_idx_out = topk(softmax(x), k), or with renorm the softmax of topk(x, k)."""

class _MoeInitRoutingResult(_NamedTuple, _Generic[T]):
    expanded_x_out: T
    expanded_row_idx_out: T
    expanded_expert_idx_out: T
def moe_init_routing(x: T, row_idx: Operand, expert_idx: Operand, active_num: Int, *, expanded_x_out: Out | None = None, expanded_row_idx_out: Out | None = None, expanded_expert_idx_out: Out | None = None) -> _MoeInitRoutingResult[T]:
    """expanded_x_out = a row of x for each of expert_idx, sorted by expert; and where each went."""

class _MoeInitRoutingQuantResult(_NamedTuple, _Generic[T]):
    expanded_x_out: T
    expanded_row_idx_out: T
    expanded_expert_idx_out: T
def moe_init_routing_quant(x: T, row_idx: Operand, expert_idx: Operand, active_num: Int, scale: Float, offset: Float, *, expanded_x_out: Out, expanded_row_idx_out: Out, expanded_expert_idx_out: Out) -> _MoeInitRoutingQuantResult[T]:
    """Runs aclnnMoeInitRoutingQuant."""

class _MoeInitRoutingQuantV2Result(_NamedTuple, _Generic[T]):
    expanded_x_out: T
    expanded_row_idx_out: T
    expert_tokens_count_or_cumsum_out: T
    expert_tokens_before_capacity_out: T
    dynamic_quant_scale_out: T
def moe_init_routing_quant_v2(x: T, expert_idx: Operand, scale: Operand | None = None, offset: Operand | None = None, active_num: Int = 0, expert_capacity: Int = 0, expert_num: Int = 0, drop_pad_mode: Int = 0, expert_tokens_count_or_cumsum_flag: Int = 0, expert_tokens_before_capacity_flag: bool = False, quant_mode: Int = 1, *, expanded_x_out: Out | None = None, expanded_row_idx_out: Out | None = None, expert_tokens_count_or_cumsum_out: Out | None = None, expert_tokens_before_capacity_out: Out | None = None, dynamic_quant_scale_out: Out | None = None) -> _MoeInitRoutingQuantV2Result[T]:
    """As aclnnMoeInitRoutingV2, with the rows quantised to int8."""

class _MoeInitRoutingV2Result(_NamedTuple, _Generic[T]):
    expanded_x_out: T
    expanded_row_idx_out: T
    expert_tokens_count_or_cumsum_out: T
    expert_tokens_before_capacity_out: T
def moe_init_routing_v2(x: T, expert_idx: Operand, active_num: Int = 0, expert_capacity: Int = 0, expert_num: Int = 0, drop_pad_mode: Int = 0, expert_tokens_count_or_cumsum_flag: Int = 0, expert_tokens_before_capacity_flag: bool = False, *, expanded_x_out: Out | None = None, expanded_row_idx_out: Out | None = None, expert_tokens_count_or_cumsum_out: Out | None = None, expert_tokens_before_capacity_out: Out | None = None) -> _MoeInitRoutingV2Result[T]:
    """expanded_x_out = a row of x for each of expert_idx, sorted by expert, or cut to a capacity."""

def moe_init_routing_v2_grad(grad_expanded_x: T, expanded_row_idx: Operand, top_k: Int, drop_pad_mode: Int, active_num: Int, *, out: Out) -> T:
    """Runs aclnnMoeInitRoutingV2Grad."""

class _MoeInitRoutingV3Result(_NamedTuple, _Generic[T]):
    expanded_x_out: T
    expanded_row_idx_out: T
    expert_tokens_count_or_cumsum_out: T
    expanded_scale_out: T
def moe_init_routing_v3(x: T, expert_idx: Operand, scale: Operand | None = None, offset: Operand | None = None, active_num: Int = -1, expert_capacity: Int = -1, expert_num: Int = ..., drop_pad_mode: Int = 0, expert_tokens_num_type: Int = 0, expert_tokens_num_flag: bool = False, quant_mode: Int = -1, active_expert_range: Ints | None = None, row_idx_type: Int = 0, *, expanded_x_out: Out | None = None, expanded_row_idx_out: Out | None = None, expert_tokens_count_or_cumsum_out: Out | None = None, expanded_scale_out: Out | None = None) -> _MoeInitRoutingV3Result[T]:
    """expanded_x_out = a row of x for each active expert in expert_idx, sorted by expert."""

class _MoeReRoutingResult(_NamedTuple, _Generic[T]):
    permute_tokens_out: T
    permute_per_token_scales_out: T
    permute_token_idx_out: T
    expert_token_num_out: T
def moe_re_routing(tokens: T, expert_token_num_per_rank: Operand, per_token_scales: Operand | None = None, expert_token_num_type: Int = 1, idx_type: Int = 0, *, permute_tokens_out: Out | None = None, permute_per_token_scales_out: Out | None = None, permute_token_idx_out: Out | None = None, expert_token_num_out: Out | None = None) -> _MoeReRoutingResult[T]:
    """permute_tokens_out = tokens, which come card by card, sorted by expert and then by card."""

class _MoeTokenPermuteResult(_NamedTuple, _Generic[T]):
    permute_tokens_out: T
    sorted_indices_out: T
def moe_token_permute(tokens: T, indices: Operand, num_out_tokens: Int = 0, padded_mode: bool = False, *, permute_tokens_out: Out | None = None, sorted_indices_out: Out | None = None) -> _MoeTokenPermuteResult[T]:
    """permute_tokens_out = a row of tokens for each of indices, sorted; and where each went."""

def moe_token_permute_grad(permuted_output_grad: T, sorted_indices: Operand, num_topk: Int, padded_mode: bool = False, *, out: Out | None = None) -> T:
    """out[t] = the sum of the num_topk rows of permuted_output_grad that token t went to."""

def moe_token_unpermute(permuted_tokens: T, sorted_indices: Operand, probs: Operand | None = None, padded_mode: bool = False, restore_shape: Ints | None = None, *, out: Out | None = None) -> T:
    """out[t] = the sum over k of probs[t, k] * permuted_tokens[sorted_indices[t, k]]."""

class _MoeTokenUnpermuteGradResult(_NamedTuple, _Generic[T]):
    permuted_tokens_grad_out: T
    probs_grad_out: T
def moe_token_unpermute_grad(permuted_tokens: T, unpermuted_tokens_grad: Operand, sorted_indices: Operand, probs: Operand | None = None, padded_mode: bool = False, restore_shape: Ints | None = None, *, permuted_tokens_grad_out: Out | None = None, probs_grad_out: Out | None = None) -> _MoeTokenUnpermuteGradResult[T]:
    """The gradients of aclnnMoeTokenUnpermute with respect to permuted_tokens and probs."""

def mrgba_custom(rgb: T, alpha: Operand, *, out: Out) -> T:
    """Runs aclnnMrgbaCustom."""

def mse_loss(input: T, target: Operand, reduction: Int = 1, *, out: Out | None = None) -> T:
    """out = (input - target)^2; reduction is 0 (none), 1 (mean) or 2 (sum)."""

def mse_loss_backward(grad_output: T, input: Operand, target: Operand, reduction: Int = 1, *, out: Out | None = None) -> T:
    """The gradient of aclnnMseLoss with respect to input."""

def mse_loss_out(input: T, target: Operand, reduction: Int, *, out: Out) -> T:
    """Runs aclnnMseLossOut."""

def mul(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input * other."""

def muls(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input * other."""

class _MultiScaleDeformableAttentionGradResult(_NamedTuple, _Generic[T]):
    grad_value: T
    grad_location: T
    grad_attn_weight: T
def multi_scale_deformable_attention_grad(value: T, spatial_shape: Operand, level_start_index: Operand, location: Operand, attn_weight: Operand, grad_output: Operand, *, grad_value: Out, grad_location: Out, grad_attn_weight: Out) -> _MultiScaleDeformableAttentionGradResult[T]:
    """Runs aclnnMultiScaleDeformableAttentionGrad."""

def multi_scale_deformable_attn_function(value: T, spatial_shape: Operand, level_start_index: Operand, location: Operand, attn_weight: Operand, *, output: Out) -> T:
    """Runs aclnnMultiScaleDeformableAttnFunction."""

class _MultilabelMarginLossResult(_NamedTuple, _Generic[T]):
    out: T
    is_target: T
def multilabel_margin_loss(input: T, target: Operand, reduction: Int = 1, *, out: Out | None = None, is_target: Out | None = None) -> _MultilabelMarginLossResult[T]:
    """out = sum of max(0, 1 - input[label] + input[other]) / classes, then reduced."""

def multinomial(input: T, numsamples: Int, replacement: bool = False, seed: Int = ..., offset: Int = ..., *, out: Out | None = None) -> T:
    """out = numsamples indices for each row of input, drawn in proportion to its entries."""

def multinomial_tensor(input: T, numsamples: Int, replacement: bool = False, seed_tensor: Operand = ..., offset_tensor: Operand = ..., offset: Int = ..., *, out: Out | None = None) -> T:
    """aclnnMultinomial, seeded by seed_tensor and offset_tensor + offset."""

def mv(input: T, vec: Operand, cube_math_type: Int = 0, *, out: Out | None = None) -> T:
    """out = input @ vec, for input (M, K) and vec (K)."""

def nan_median(input: T, *, out: Out | None = None) -> T:
    """out = the lower middle element of those that are not NaN."""

class _NanMedianDimResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def nan_median_dim(input: T, dim: Int = -1, keep_dim: bool = False, *, values_out: Out | None = None, indices_out: Out | None = None) -> _NanMedianDimResult[T]:
    """values_out = the lower middle number along dim, NaN aside; indices_out = where it is."""

def nan_to_num(input: T, nan: Float = 0.0, posinf: Float | None = None, neginf: Float | None = None, *, out: Out | None = None) -> T:
    """out = input, with NaN and the infinities replaced."""

def ne_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input != other."""

def ne_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input != other."""

def neg(input: T, *, out: Out | None = None) -> T:
    """out = -input."""

class _NLLLossResult(_NamedTuple, _Generic[T]):
    out: T
    total_weight_out: T
def nll_loss(input: T, target: Operand, weight: Operand, reduction: Int = 1, ignore_index: Int = -100, *, out: Out | None = None, total_weight_out: Out | None = None) -> _NLLLossResult[T]:
    """loss[n] = -weight[target[n]] * input[n, target[n]]; a mean divides by the total weight."""

class _NLLLoss2dResult(_NamedTuple, _Generic[T]):
    out: T
    total_weight_out: T
def nll_loss2d(input: T, target: Operand, weight: Operand, reduction: Int = 1, ignore_index: Int = -100, *, out: Out | None = None, total_weight_out: Out | None = None) -> _NLLLoss2dResult[T]:
    """aclnnNLLLoss for every pixel of input (N, C, H, W)."""

def nll_loss2d_backward(grad_output: T, input: Operand, target: Operand, weight: Operand, reduction: Int = 1, ignore_index: Int = -100, total_weight: Operand = ..., *, out: Out | None = None) -> T:
    """out = the gradient of aclnnNLLLoss2d with respect to input."""

def nll_loss_backward(grad_output: T, input: Operand, target: Operand, weight: Operand, reduction: Int = 1, ignore_index: Int = -100, total_weight: Operand = ..., *, out: Out | None = None) -> T:
    """out = the gradient of aclnnNLLLoss with respect to input."""

def non_max_suppression(boxes: T, scores: Operand, max_output_boxes_per_class: Ints, iou_threshold: Floats, score_threshold: Floats, center_point_box: Int, *, selected_indices: Out) -> T:
    """Runs aclnnNonMaxSuppression."""

def nonzero(input: T, *, out: Out | None = None) -> T:
    """out = a row of coordinates for each element that is not zero. Its shape shrinks to fit."""

def nonzero_v2(input: T, *, out: Out | None = None) -> T:
    """out = a column of coordinates for each element that is not zero. Its shape shrinks to fit."""

def norm(input: T, p_scalar: Number = 2.0, dim: Ints = ..., keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = sum(abs(input)^p)^(1/p) over dim."""

def normal_float_float(mean: Float, std: Float, seed: Int, offset: Int, *, out: Out | None = None) -> _Any:
    """out = mean + std * a standard normal draw."""

def normal_float_tensor(mean: Float, std: T, seed: Int, offset: Int, *, out: Out | None = None) -> T:
    """out = mean + std * a standard normal draw."""

def normal_tensor_float(mean: T, std: Float, seed: Int, offset: Int, *, out: Out | None = None) -> T:
    """out = mean + std * a standard normal draw."""

def normal_tensor_tensor(mean: T, std: Operand, seed: Int, offset: Int, *, out: Out | None = None) -> T:
    """out = mean + std * a standard normal draw."""

def npu_format_cast(src_tensor: T, *, dst_tensor: Out | None = None) -> T:
    """dst_tensor = src_tensor, moved into or out of the tiles of FRACTAL_NZ."""

def one_hot(input: T, num_classes: Int, on_value: Operand, off_value: Operand, axis: Int = -1, *, out: Out | None = None) -> T:
    """out = on_value where the position along the new axis equals input, and off_value elsewhere."""

def pdist(input: T, p: Float = 2.0, *, out: Out | None = None) -> T:
    """out = the p-norm of the difference of each pair of rows, in order."""

def pdist_forward(input: T, p_scalar: Number, *, out: Out) -> T:
    """Runs aclnnPdistForward."""

def permute(input: T, dims: Ints, *, out: Out) -> T:
    """Runs aclnnPermute."""

def polar(input: T, angle: Operand, *, out: Out | None = None) -> T:
    """out = input * exp(i angle)."""

def pow_scalar_tensor(input: Number, exponent: T, *, out: Out | None = None) -> T:
    """out = input ^ exponent."""

def pow_tensor_scalar(input: T, exponent: Number, *, out: Out | None = None) -> T:
    """out = input ^ exponent."""

def pow_tensor_tensor(input: T, exponent: Operand, *, out: Out | None = None) -> T:
    """out = input ^ exponent."""

def precision_compare(golden: T, realdata: Operand, *, out: Out) -> T:
    """Runs aclnnPrecisionCompare."""

def prelu(input: T, weight: Operand, *, out: Out | None = None) -> T:
    """out = input > 0 ? input : weight * input, with one weight in all or one for each channel."""

class _PreluBackwardResult(_NamedTuple, _Generic[T]):
    grad_input: T
    grad_weight: T
def prelu_backward(grad_output: T, input: Operand, weight: Operand, *, grad_input: Out | None = None, grad_weight: Out | None = None) -> _PreluBackwardResult[T]:
    """The gradients of aclnnPrelu for its input and its weight."""

def prod(input: T, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out = the product of all elements of input."""

def prod_dim(input: T, dim: Int, keep_dim: bool = False, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out = the product of input along dim."""

def prompt_flash_attention(query: T, key: Operand, value: Operand, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value."""

def prompt_flash_attention_v2(query: T, key: Operand, value: Operand, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value."""

def prompt_flash_attention_v3(query: T, key: Operand, value: Operand, pse_shift: Operand | None = None, atten_mask: Operand | None = None, actual_seq_lengths: Ints | None = None, actual_seq_lengths_kv: Ints | None = None, deq_scale1: Operand | None = None, quant_scale1: Operand | None = None, deq_scale2: Operand | None = None, quant_scale2: Operand | None = None, quant_offset2: Operand | None = None, num_heads: Int = 1, scale_value: Float = 1.0, pre_tokens: Int = 2147483647, next_tokens: Int = 2147483647, input_layout: str = 'BSH', num_key_value_heads: Int = 0, sparse_mode: Int = 0, inner_precise: Int = 0, *, attention_out: Out | None = None) -> T:
    """attention_out = softmax(mask(scale_value * query key^T + pse_shift)) value."""

class _QrResult(_NamedTuple, _Generic[T]):
    q: T
    r: T
def qr(input: T, some: bool, *, q: Out, r: Out) -> _QrResult[T]:
    """Runs aclnnQr."""

class _QuantBatchMatmulInplaceAddResult(_NamedTuple, _Generic[T]):
    x1: T
    y: T
def quant_batch_matmul_inplace_add(x1: T, x2: Operand, x1_scale: Operand | None = None, x2_scale: Operand = ..., y: Operand = ..., transpose_x1: bool = ..., transpose_x2: bool = ..., group_size: Int = ...) -> _QuantBatchMatmulInplaceAddResult[T]:
    """Runs aclnnQuantBatchMatmulInplaceAdd."""

def quant_convolution(input: T, weight: Operand, bias: Operand, scale: Operand, offset: Operand, stride: Ints, padding: Ints, dilation: Ints, transposed: bool, output_padding: Ints, groups: Int, offsetx: Int, round_mode: str, *, output: Out) -> T:
    """Runs aclnnQuantConvolution."""

def quant_convolution_weight_nz(input: T, weight: Operand, bias: Operand, scale: Operand, offset: Operand, stride: Ints, padding: Ints, dilation: Ints, transposed: bool, output_padding: Ints, groups: Int, offsetx: Int, round_mode: str, *, output: Out) -> T:
    """Runs aclnnQuantConvolutionWeightNz."""

def quant_grouped_matmul_dequant(x: T, weight: Operand, weight_scale: Operand, group_list: Operand, bias: Operand | None = None, x_scale: Operand | None = None, x_offset: Operand | None = None, smooth_scale: Operand | None = None, x_quant_mode: str = ..., transpose_weight: bool = ..., *, out: Out) -> T:
    """Runs aclnnQuantGroupedMatmulDequant."""

def quant_matmul(x1: T, x2: Operand, bias: Operand, deq_scale: Float, *, out: Out) -> T:
    """Runs aclnnQuantMatmul."""

class _QuantMatmulActivationQuantWeightNzResult(_NamedTuple, _Generic[T]):
    y_out: T
    y_scale_out: T
def quant_matmul_activation_quant_weight_nz(x1: T, x2: Operand, x1_scale: Operand | None = None, x2_scale: Operand = ..., bias: Operand | None = None, transpose_x1: bool = ..., transpose_x2: bool = ..., group_size: Int = ..., activation_type: str = ..., quant_mode: str = ..., round_mode: str = ..., scale_alg: Int = ..., dst_type_max: Float = ..., *, y_out: Out, y_scale_out: Out) -> _QuantMatmulActivationQuantWeightNzResult[T]:
    """Runs aclnnQuantMatmulActivationQuantWeightNz."""

def quant_matmul_all_reduce(x1: T, x2: Operand, bias: Operand, x3: Operand, dequant_scale: Operand, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, output: Out) -> T:
    """Runs aclnnQuantMatmulAllReduce."""

class _QuantMatmulAllReduceAddRmsNormResult(_NamedTuple, _Generic[T]):
    y: T
    norm_out: T
def quant_matmul_all_reduce_add_rms_norm(x1: T, x2: Operand, bias: Operand, dequant_scale: Operand, residual: Operand, gamma: Operand, epsilon: Float, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, *, y: Out, norm_out: Out) -> _QuantMatmulAllReduceAddRmsNormResult[T]:
    """Runs aclnnQuantMatmulAllReduceAddRmsNorm."""

def quant_matmul_all_reduce_v2(x1: T, x2: Operand, bias: Operand | None = None, x3: Operand | None = None, dequant_scale: Operand = ..., pertoken_scale: Operand | None = None, group: str = ..., reduce_op: str = ..., comm_turn: Int = ..., stream_mode: Int = ..., *, output: Out) -> T:
    """Runs aclnnQuantMatmulAllReduceV2."""

def quant_matmul_all_reduce_v3(x1: T, x2: Operand, bias: Operand | None = None, x3: Operand | None = None, dequant_scale: Operand = ..., pertoken_scale: Operand | None = None, comm_quant_scale1: Operand | None = None, comm_quant_scale2: Operand | None = None, group: str = ..., reduce_op: str = ..., comm_turn: Int = ..., stream_mode: Int = ..., *, output: Out) -> T:
    """Runs aclnnQuantMatmulAllReduceV3."""

def quant_matmul_dequant(x: T, weight: Operand, weight_scale: Operand, bias: Operand | None = None, x_scale: Operand | None = None, x_offset: Operand | None = None, smooth_scale: Operand | None = None, x_quant_mode: str = ..., transpose_weight: bool = ..., *, out: Out) -> T:
    """Runs aclnnQuantMatmulDequant."""

def quant_matmul_reduce_sum_weight_nz(x1: T, x2: Operand, x1_scale: Operand, x2_scale: Operand, y_scale: Operand, x1_offset: Operand, x2_offset: Operand, y_offset: Operand, bias: Operand, transpose_x1: bool, transpose_x2: bool, group_size: Int, dims: Ints, keep_dim: bool, *, out: Out) -> T:
    """Runs aclnnQuantMatmulReduceSumWeightNz."""

def quant_matmul_v2(x1: T, x2: Operand, bias: Operand, deq_scale: Operand, adj_x1: bool, adj_x2: bool, *, out: Out) -> T:
    """Runs aclnnQuantMatmulV2."""

def quant_matmul_v3(x1: T, x2: Operand, scale: Operand, offset: Operand | None = None, bias: Operand | None = None, transpose_x1: bool = False, transpose_x2: bool = False, *, out: Out | None = None) -> T:
    """out = (x1 @ x2 + an int32 bias) * scale + offset + a floating bias."""

def quant_matmul_v4(x1: T, x2: Operand, scale: Operand, offset: Operand | None = None, pertoken_scale: Operand | None = None, bias: Operand | None = None, transpose_x1: bool = False, transpose_x2: bool = False, *, out: Out | None = None) -> T:
    """out = (x1 @ x2 + an int32 bias) * scale * pertokenScale + offset + a floating bias."""

def quant_matmul_v5(x1: T, x2: Operand, x1_scale: Operand | None = None, x2_scale: Operand = ..., y_scale: Operand | None = None, x1_offset: Operand | None = None, x2_offset: Operand | None = None, y_offset: Operand | None = None, bias: Operand | None = None, transpose_x1: bool = False, transpose_x2: bool = False, group_size: Int = 0, *, out: Out | None = None) -> T:
    """out = (x1 * x1_scale) @ (x2 * x2_scale) + x2_offset + bias, with scales for tensors, rows and columns, or blocks. An int32 bias is added before the scales."""

def quant_matmul_weight_nz(x1: T, x2: Operand, x1_scale: Operand | None = None, x2_scale: Operand = ..., y_scale: Operand | None = None, x1_offset: Operand | None = None, x2_offset: Operand | None = None, y_offset: Operand | None = None, bias: Operand | None = None, transpose_x1: bool = False, transpose_x2: bool = False, group_size: Int = 0, *, out: Out | None = None) -> T:
    """aclnnQuantMatmulV5 for x2 in FRACTAL_NZ."""

def quant_max(x: T, scale: Operand, round_mode: str, dst_type: Int, y: Operand, *, amax: Out) -> T:
    """Runs aclnnQuantMax."""

def quantize(x: T, scales: Operand, zero_points: Operand | None = None, dtype: DTypeName = 'int8', axis: Int = 1, *, out: Out | None = None) -> T:
    """out = round(x / scales + zero_points), with one scale or one for each position along axis."""

class _QuantizedBatchNormResult(_NamedTuple, _Generic[T]):
    weight: T
    bias: T
    output: T
def quantized_batch_norm(input: T, mean: Operand, var: Operand, input_scale: Number, input_zero_point: Number, output_scale: Number, output_zero_point: Number, epsilon: Float, *, weight: Out, bias: Out, output: Out) -> _QuantizedBatchNormResult[T]:
    """Runs aclnnQuantizedBatchNorm."""

def randperm(n: Int, seed: Int, offset: Int, *, out: Out | None = None) -> _Any:
    """out = 0 .. n - 1 in random order."""

def range(start: Number, end: Number, step: Number = 1, *, out: Out | None = None) -> _Any:
    """out[i] = start + i * step, up to and including end."""

def real(input: T, *, out: Out | None = None) -> T:
    """out = the real part of input."""

def reciprocal(input: T, *, out: Out | None = None) -> T:
    """out = 1 / input."""

def reduce_log_sum(data: T, axes: Ints, keep_dim: bool, noop_with_empty_axes: bool, *, reduce: Out) -> T:
    """Runs aclnnReduceLogSum."""

def reduce_nansum(input: T, dim: Ints = ..., keep_dim: bool = False, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out = the sum of input over dim, with NaN counted as 0."""

def reduce_sum(input: T, dims: Ints = ..., keep_dim: bool = False, dtype: DTypeName | None = None, *, out: Out | None = None) -> T:
    """out = the sum of input, cast to dtype, over dims (all of them if there are none)."""

def reflection_pad1d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, W) or (N, C, W), extended by mirroring about its edge elements. padding is (left, right)."""

def reflection_pad1d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnReflectionPad1d. input gives the shape only."""

def reflection_pad2d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, H, W) or (N, C, H, W), extended by mirroring about its edge elements. padding is (left, right, top, bottom)."""

def reflection_pad2d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnReflectionPad2d. input gives the shape only."""

def reflection_pad3d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, D, H, W) or (N, C, D, H, W), extended by mirroring about its edge elements. padding is (left, right, top, bottom, front, back): W first, then H, then D."""

def reflection_pad3d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnReflectionPad3d: each element of grad_input is the sum of grad_output over the places to which it was copied. input gives the shape only."""

def relu(input: T, *, out: Out | None = None) -> T:
    """out = max(input, 0)."""

def remainder_scalar_tensor(input: Number, other: T, *, out: Out | None = None) -> T:
    """out = input - other * floor(input / other)."""

def remainder_tensor_scalar(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input - other * floor(input / other)."""

def remainder_tensor_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input - other * floor(input / other)."""

def renorm(input: T, p: Number, dim: Int, max_norm: Number, *, out: Out | None = None) -> T:
    """out = input, with each slice along dim scaled down to a p-norm of at most max_norm."""

def repeat(input: T, repeats: Ints, *, out: Out | None = None) -> T:
    """out = input tiled repeats[i] times along dimension i."""

def repeat_interleave(input: T, repeats: Operand, output_size: Int, *, out: Out | None = None) -> T:
    """out = element i of the flattened input, repeats[i] times over, for each i."""

def repeat_interleave_grad(y_grad: T, repeats: Operand, axis: Int, *, out: Out | None = None) -> T:
    """Slice i of out along axis = the sum of the next repeats[i] slices of y_grad."""

def repeat_interleave_int(input: T, repeats: Int, output_size: Int | None = None, *, out: Out | None = None) -> T:
    """out = each element of the flattened input, repeats times over."""

def repeat_interleave_int_with_dim(input: T, repeats: Int, dim: Int, output_size: Int | None = None, *, out: Out | None = None) -> T:
    """out = each slice of input along dim, repeats times over."""

def repeat_interleave_tensor(repeats: T, output_size: Int, *, out: Out | None = None) -> T:
    """out = the number i, repeats[i] times over, for each i."""

def repeat_interleave_with_dim(input: T, repeats: Operand, dim: Int, output_size: Int, *, out: Out | None = None) -> T:
    """out = slice i of input along dim, repeats[i] times over, for each i."""

def replication_pad1d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, W) or (N, C, W), extended by repeating its edge elements. padding is (left, right)."""

def replication_pad1d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnReplicationPad1d. input gives the shape only."""

def replication_pad2d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, H, W) or (N, C, H, W), extended by repeating its edge elements. padding is (left, right, top, bottom)."""

def replication_pad2d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnReplicationPad2d. input gives the shape only."""

def replication_pad3d(input: T, padding: Ints, *, out: Out | None = None) -> T:
    """out = input, (C, D, H, W) or (N, C, D, H, W), extended by repeating its edge elements. padding is (left, right, top, bottom, front, back)."""

def replication_pad3d_backward(grad_output: T, input: Operand, padding: Ints, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnReplicationPad3d. input gives the shape only."""

def resize(input: T, scales: Floats, mode: str, *, out: Out) -> T:
    """Runs aclnnResize."""

def rfft1d(input: T, n: Int = -1, dim: Int = -1, norm: Int = 1, *, out: Out | None = None) -> T:
    """out = the first n / 2 + 1 frequencies of input along dim, as pairs of real and imaginary."""

def right_shift(input: T, shift_bits: Operand, *, out: Out | None = None) -> T:
    """out = input >> shift_bits."""

class _RingAttentionUpdateResult(_NamedTuple, _Generic[T]):
    attn_out_out: T
    softmax_max_out: T
    softmax_sum_out: T
def ring_attention_update(prev_attn_out: T, prev_softmax_max: Operand, prev_softmax_sum: Operand, cur_attn_out: Operand, cur_softmax_max: Operand, cur_softmax_sum: Operand, actual_seq_qlen: Operand | None = None, input_layout: str = 'SBH', *, attn_out_out: Out | None = None, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None) -> _RingAttentionUpdateResult[T]:
    """The attention over two parts of the keys, from the output and statistics of each."""

class _RingAttentionUpdateV2Result(_NamedTuple, _Generic[T]):
    attn_out_out: T
    softmax_max_out: T
    softmax_sum_out: T
def ring_attention_update_v2(prev_attn_out: T, prev_softmax_max: Operand, prev_softmax_sum: Operand, cur_attn_out: Operand, cur_softmax_max: Operand, cur_softmax_sum: Operand, actual_seq_qlen: Operand | None = None, input_layout: str = 'SBH', input_softmax_layout: str = '', *, attn_out_out: Out | None = None, softmax_max_out: Out | None = None, softmax_sum_out: Out | None = None) -> _RingAttentionUpdateV2Result[T]:
    """aclnnRingAttentionUpdate. With "TND", packed statistics lie token by token."""

class _RmsNormResult(_NamedTuple, _Generic[T]):
    y_out: T
    rstd_out: T
def rms_norm(x: T, gamma: Operand, epsilon: Float = 1e-06, *, y_out: Out | None = None, rstd_out: Out | None = None) -> _RmsNormResult[T]:
    """rstd_out = 1 / sqrt(mean(x * x) + epsilon) over gamma's axes; y_out = x * rstd_out * gamma."""

class _RmsNormDynamicMxQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    mxscale_out: T
    rstd_out: T
def rms_norm_dynamic_mx_quant(x: T, gamma: Operand, beta: Operand | None = None, epsilon: Float = 1e-06, scale_alg: Int = 0, round_mode: str | None = None, dst_type: Int = 40, output_rstd: bool = False, *, y_out: Out | None = None, mxscale_out: Out | None = None, rstd_out: Out | None = None) -> _RmsNormDynamicMxQuantResult[T]:
    """rms_norm(x) * gamma + beta, rounded to x's dtype, then quantised as aclnnDynamicMxQuant does in blocks of 32 along the last axis. rstd_out is written only with output_rstd."""

class _RmsNormGradResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dgamma_out: T
def rms_norm_grad(dy: T, x: Operand, rstd: Operand, gamma: Operand, *, dx_out: Out | None = None, dgamma_out: Out | None = None) -> _RmsNormGradResult[T]:
    """The gradients of aclnnRmsNorm with respect to x and gamma."""

class _RmsNormGradQuantResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dgamma_out: T
def rms_norm_grad_quant(dy: T, x: Operand, rstd: Operand, gamma: Operand, scales_x: Operand, offset_x: Operand | None = None, quant_mode: str = ..., div_mode: bool = ..., *, dx_out: Out, dgamma_out: Out) -> _RmsNormGradQuantResult[T]:
    """Runs aclnnRmsNormGradQuant."""

def rms_norm_quant(x: T, gamma: Operand, beta: Operand, scale: Operand, offset: Operand, epsilon: Float = 1e-06, *, y: Out | None = None) -> T:
    """y = round((rms_norm(x) * gamma + beta) / scale + offset), along the last axis."""

class _RmsNormQuantV3Result(_NamedTuple, _Generic[T]):
    y: T
    rstd: T
def rms_norm_quant_v3(x: T, gamma: Operand, scale: Operand, offset: Operand, beta: Operand, epsilon: Float, div_mode: bool, output_rstd: bool, *, y: Out, rstd: Out) -> _RmsNormQuantV3Result[T]:
    """Runs aclnnRmsNormQuantV3."""

def roi_align(input: T, rois: Operand, batch_indices: Operand, mode: str, output_height: Int, output_width: Int, sampling_ratio: Int, spatial_scale: Float, *, out: Out) -> T:
    """Runs aclnnRoiAlign."""

def roi_align_v2(input: T, boxes: Operand, pooled_height: Int, pooled_width: Int, spatial_scale: Float, sampling_ratio: Int, aligned: bool, *, out: Out) -> T:
    """Runs aclnnRoiAlignV2."""

def roi_align_v2_backward(grad_output: T, boxes: Operand, input_shape: Ints, pooled_height: Int, pooled_width: Int, spatial_scale: Float, sampling_ratio: Int, aligned: bool, *, grad_input: Out) -> T:
    """Runs aclnnRoiAlignV2Backward."""

def roll(x: T, shifts: Ints, dims: Ints = ..., *, out: Out | None = None) -> T:
    """out = x rotated by shifts along dims, or as one flat row if there are no dims."""

class _RopeWithSinCosCacheResult(_NamedTuple, _Generic[T]):
    query_out: T
    key_out: T
def rope_with_sin_cos_cache(positions: T, query_in: Operand, key_in: Operand, cos_sin_cache: Operand, mrope_section: Ints | None = None, head_size: Int = ..., is_neox_style: bool = True, *, query_out: Out | None = None, key_out: Out | None = None) -> _RopeWithSinCosCacheResult[T]:
    """Rotary embedding by cos_sin_cache[positions], whose rows are cosines and then sines."""

class _RopeWithSinCosCacheV2Result(_NamedTuple, _Generic[T]):
    query_out: T
    key_out: T
def rope_with_sin_cos_cache_v2(positions: T, query_in: Operand, key_in: Operand, cos_sin_cache: Operand, mrope_section: Ints | None = None, head_size: Int = ..., is_neox_style: bool = True, cache_mode: Int = 0, *, query_out: Out | None = None, key_out: Out | None = None) -> _RopeWithSinCosCacheV2Result[T]:
    """As aclnnRopeWithSinCosCache; with cache_mode 1, mrope's sections take turns."""

def rotary_position_embedding(x: T, cos: Operand, sin: Operand, mode: Int = 0, *, out: Out | None = None) -> T:
    """out = x * cos + rotated(x) * sin. mode: 0 half, 1 interleave, 2 quarter, 3 interleave-half."""

class _RotaryPositionEmbeddingGradResult(_NamedTuple, _Generic[T]):
    dx_out: T
    dcos_out: T
    dsin_out: T
def rotary_position_embedding_grad(dy: T, cos: Operand, sin: Operand, x: Operand | None = None, mode: Int = 0, *, dx_out: Out | None = None, dcos_out: Out | None = None, dsin_out: Out | None = None) -> _RotaryPositionEmbeddingGradResult[T]:
    """The gradients of aclnnRotaryPositionEmbedding; those of cos and sin only if x is given."""

def rotary_position_embedding_v2(x: T, cos: Operand, sin: Operand, mode: Int = 0, rotate: Operand | None = None, *, out: Out | None = None) -> T:
    """out = x * cos + (x @ rotate) * sin; without rotate, as aclnnRotaryPositionEmbedding."""

class _RotateQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def rotate_quant(x: T, rotation: Operand, alpha: Operand, axis: Int, round_mode: str, scale_alg: Int, dst_type_max: Float, trans: bool, *, y_out: Out, scale_out: Out) -> _RotateQuantResult[T]:
    """Runs aclnnRotateQuant."""

def round(input: T, *, out: Out | None = None) -> T:
    """out = input rounded to the nearest whole number, ties to even."""

def round_decimals(input: T, decimals: Int = 0, *, out: Out | None = None) -> T:
    """out = input rounded to that many decimals, ties to even."""

def rrelu_with_noise(input: T, noise: Operand, lower: Number = 0.125, upper: Number = 0.3333333333333333, training: bool = False, seed: Int = ..., offset: Int = ..., *, out: Out | None = None) -> T:
    """out = input * noise, where noise is 1 above zero and drawn from [lower, upper) elsewhere."""

def rsqrt(input: T, *, out: Out | None = None) -> T:
    """out = 1 / sqrt(input)."""

def rsub(input: T, other: Operand, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = other - alpha * input."""

def rsubs(input: T, other: Number, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = other - alpha * input."""

def s_where(condition: T, input: Operand, other: Operand, *, out: Out | None = None) -> T:
    """out = condition ? input : other."""

def scale(x: T, scale: Operand, bias: Operand, axis: Int, num_axes: Int, scale_from_blob: bool, *, y: Out) -> T:
    """Runs aclnnScale."""

def scaled_masked_softmax(x: T, mask: Operand, scale: Float = 1.0, fixed_triu_mask: bool = False, *, y: Out | None = None) -> T:
    """y = softmax(where(mask, -10000, scale * x)) along the last axis."""

def scaled_masked_softmax_backward(grad_output: T, y: Operand, mask: Operand, scale: Float = 1.0, fix_triu_mask: bool = False, *, out: Out | None = None) -> T:
    """The gradient of aclnnScaledMaskedSoftmax with respect to x."""

def scatter(input: T, dim: Int, index: Operand, src: Operand, reduce: Int = 0, *, out: Out | None = None) -> T:
    """out = input, then out[index[i][j]][j] = src[i][j] for dim 0. reduce 1 adds, 2 multiplies."""

def scatter_add(input: T, dim: Int, index: Operand, src: Operand, *, out: Out | None = None) -> T:
    """out = input, then out[index[i][j]][j] += src[i][j] for dim 0."""

def scatter_list(var: _Sequence[T], indice: Operand, updates: Operand, mask: Operand | None = None, reduce: str | None = None, axis: Int = -2) -> list[T]:
    """var[b] takes updates[b] as a window along axis, which starts at indice[b]."""

def scatter_nd(data: T, indices: Operand, updates: Operand, *, out: Out) -> T:
    """Runs aclnnScatterNd."""

def scatter_nd_update(var: T, indices: Operand, updates: Operand) -> T:
    """var[indices[i]] = updates[i], where each row of indices holds coordinates."""

def scatter_pa_cache(key: T, key_cache: Operand, slot_mapping: Operand, compress_lens: Operand | None = None, compress_seq_offset: Operand | None = None, seq_lens: Operand | None = None, cache_mode: str | None = None) -> T:
    """Each token of key goes to its slot of the paged cache; a negative slot skips it."""

class _ScatterPaKvCacheResult(_NamedTuple, _Generic[T]):
    key_cache: T
    value_cache: T
def scatter_pa_kv_cache(key: T, key_cache: Operand, slot_mapping: Operand, value: Operand, value_cache: Operand, compress_lens: Operand | None = None, compress_seq_offset: Operand | None = None, seq_lens: Operand | None = None, cache_mode: str | None = None, scatter_mode: str | None = None, strides: Ints | None = None, offsets: Ints | None = None) -> _ScatterPaKvCacheResult[T]:
    """Each token of key and value goes to its slot of the paged caches; a negative slot skips it."""

def scatter_reduce(input: T, dim: Int, index: Operand, src: Operand, reduce: Int, include_self: bool = True, *, out: Out | None = None) -> T:
    """A scatter whose reduce is 0 replace, 1 sum, 2 product, 3 max, 4 min or 5 mean."""

def scatter_value(input: T, dim: Int, index: Operand, value: Number, reduce: Int = 0, *, out: Out | None = None) -> T:
    """out = input, then out[index[i][j]][j] = value for dim 0. reduce 1 adds, 2 multiplies."""

def search_sorted(sorted_sequence: T, input: Operand, out_int32: bool = False, right: bool = False, sorter: Operand | None = None, *, out: Out | None = None) -> T:
    """out = where each of input would go in sorted_sequence; with right, after its equals."""

def search_sorteds(sorted_sequence: T, input: Number, out_int32: bool = False, right: bool = False, sorter: Operand | None = None, *, out: Out | None = None) -> T:
    """out = where the number input would go in sorted_sequence; with right, after its equals."""

def selu(input: T, *, out: Out | None = None) -> T:
    """out = 1.0507 * (input if input > 0, else 1.6733 * (exp(input) - 1))."""

def selu_backward(grad_output: T, result: Operand, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnSelu, from its result."""

def shrink(input: T, lambd: Number = 0.5, bias: Number = 0.0, *, out: Out | None = None) -> T:
    """out = input - bias above lambd, input + bias below -lambd, and else 0."""

def sigmoid(input: T, *, out: Out | None = None) -> T:
    """out = 1 / (1 + exp(-input))."""

def sigmoid_backward(grad_output: T, output: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * output * (1 - output)."""

def sign(input: T, *, result: Out | None = None) -> T:
    """result = -1, 0 or 1, as input is below, at or above zero."""

def sign_bits_pack(input: T, size: Int, *, out: Out) -> T:
    """Runs aclnnSignBitsPack."""

def sign_bits_unpack(input: T, size: Int, dtype: DTypeName, *, out: Out) -> T:
    """Runs aclnnSignBitsUnpack."""

def signbit(input: T, *, out: Out | None = None) -> T:
    """out = whether input is negative."""

def silent_check(val: T, input_grad: Operand, sfda: Operand, step: Operand, c_min_steps: Int, c_thresh_l1: Float, c_coeff_l1: Float, c_thresh_l2: Float, c_coeff_l2: Float, npu_asd_detect: Int, *, result: Out) -> T:
    """Runs aclnnSilentCheck."""

def silent_check_v2(val: T, max: Operand, avg: Operand, input_grad: Operand, step: Operand, dst_size: Ints, dst_stride: Ints, dst_offset: Ints, c_thresh_l1: Float, c_thresh_l2: Float, beta1: Float, npu_asd_detect: Int, *, result: Out) -> T:
    """Runs aclnnSilentCheckV2."""

def silu(input: T, *, out: Out | None = None) -> T:
    """out = input * sigmoid(input)."""

def silu_backward(grad_output: T, input: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnSilu at input."""

def sim_thread_exponential(input: T, count: Int | None = None, lambda_: Float = 1.0, seed: Int = ..., offset: Int = ...) -> T:
    """input = count draws from the exponential distribution of rate lambda_."""

def sin(input: T, *, out: Out | None = None) -> T:
    """out = sin(input)."""

def sinc(input: T, *, out: Out | None = None) -> T:
    """out = sin(pi input) / (pi input), and 1 at 0."""

def sinh(input: T, *, out: Out | None = None) -> T:
    """out = sinh(input)."""

def sinkhorn(cost: T, tol: Number, *, p: Out) -> T:
    """Runs aclnnSinkhorn."""

def slice(input: T, dim: Int, start: Int, end: Int, step: Int, *, out: Out) -> T:
    """Runs aclnnSlice."""

def slice_v2(input: T, starts: Ints, ends: Ints, axes: Ints, steps: Ints, *, out: Out) -> T:
    """Runs aclnnSliceV2."""

class _SlogdetResult(_NamedTuple, _Generic[T]):
    sign_out: T
    log_out: T
def slogdet(input: T, *, sign_out: Out | None = None, log_out: Out | None = None) -> _SlogdetResult[T]:
    """The sign of each square matrix's determinant, and the logarithm of its magnitude."""

def smooth_l1_loss(input: T, target: Operand, reduction: Int = 1, beta: Float = 1.0, *, result: Out | None = None) -> T:
    """With d = |input - target|: d^2 / (2 beta) below beta, else d - beta / 2; then reduced."""

def smooth_l1_loss_backward(grad_out: T, input: Operand, target: Operand, reduction: Int = 1, beta: Float = 1.0, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnSmoothL1Loss with respect to input."""

def soft_margin_loss(input: T, target: Operand, reduction: Int = 1, *, out: Out | None = None) -> T:
    """out = log(1 + exp(-input * target)), then reduced."""

def soft_margin_loss_backward(grad_output: T, input: Operand, target: Operand, reduction: Int = 1, *, out: Out | None = None) -> T:
    """The gradient of aclnnSoftMarginLoss with respect to input."""

def softmax(input: T, dim: Int, *, out: Out | None = None) -> T:
    """out = exp(input) / sum(exp(input)) along dim."""

def softmax_backward(grad_output: T, output: Operand, dim: Int, *, out: Out | None = None) -> T:
    """out = output * (grad_output - sum(grad_output * output)) along dim."""

class _SoftmaxCrossEntropyWithLogitsResult(_NamedTuple, _Generic[T]):
    labels: T
    loss: T
    backprop: T
def softmax_cross_entropy_with_logits(features: T, *, labels: Out, loss: Out, backprop: Out) -> _SoftmaxCrossEntropyWithLogitsResult[T]:
    """Runs aclnnSoftmaxCrossEntropyWithLogits."""

def softplus(input: T, beta: Number = 1.0, threshold: Number = 20.0, *, out: Out | None = None) -> T:
    """out = beta * input > threshold ? input : log(1 + exp(beta * input)) / beta."""

def softplus_backward(grad_output: T, input: Operand, beta: Number = 1.0, threshold: Number = 20.0, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnSoftplus at input."""

def softshrink(input: T, lambd: Number = 0.5, *, out: Out | None = None) -> T:
    """out = input, moved towards zero by lambd at most."""

def softshrink_backward(grad_output: T, input: Operand, lambda_: Number = 0.5, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * the slope of aclnnSoftshrink at input."""

class _SortResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def sort(input: T, stable: bool = False, dim: Int = -1, descending: bool = False, *, values_out: Out | None = None, indices_out: Out | None = None) -> _SortResult[T]:
    """values_out = input in order along dim; indices_out = where each value came from."""

def sparse4to2_quant_matmul_weight_nz(x: T, sparse_weight: Operand, index: Operand, x_scale: Operand, sparse_weight_scale: Operand, bias: Operand | None = None, *, out: Out) -> T:
    """Runs aclnnSparse4to2QuantMatmulWeightNz."""

def split_tensor(input: T, split_sections: Int, dim: Int, *, out: Outs) -> list[T]:
    """Runs aclnnSplitTensor."""

def split_with_size(input: T, split_size: Ints, dim: Int = 0, *, out: Outs | None = None) -> list[T]:
    """out = input cut along dim into pieces of the lengths in split_size."""

def sqrt(input: T, *, out: Out | None = None) -> T:
    """out = sqrt(input)."""

def square(input: T, *, out: Out | None = None) -> T:
    """out = input * input."""

def stack(tensors: _Sequence[T], dim: Int = 0, *, out: Out | None = None) -> T:
    """out = the tensors, side by side along a new dimension at dim."""

def stateless_exponential_tensor(input: T, seed_tensor: Operand, offset_tensor: Operand, offset: Int, lambd: Float = 1.0) -> T:
    """input = exponential numbers of rate lambd, seeded by seed_tensor and offset_tensor + offset."""

def std(input: T, dim: Ints = ..., correction: Int = 1, keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = sqrt(sum((input - mean)^2) / (count - correction)) over dim."""

class _StdMeanCorrectionResult(_NamedTuple, _Generic[T]):
    std_out: T
    mean_out: T
def std_mean_correction(input: T, dim: Ints = ..., correction: Int = 1, keep_dim: bool = False, *, std_out: Out | None = None, mean_out: Out | None = None) -> _StdMeanCorrectionResult[T]:
    """std_out and mean_out = the standard deviation and the mean over dim."""

def stft(input: T, window: Operand | None = None, n_fft: Int = ..., hop_length: Int | None = None, win_length: Int | None = None, normalized: bool = False, onesided: bool | None = None, return_complex: bool = True, *, out: Out | None = None) -> T:
    """out = the Fourier transform of each windowed frame of input, as (frequencies, frames)."""

def strided_slice(input: T, begin: Ints, end: Ints, strides: Ints, begin_mask: Int = 0, end_mask: Int = 0, ellipsis_mask: Int = 0, new_axis_mask: Int = 0, shrink_axis_mask: Int = 0, *, out: Out | None = None) -> T:
    """out = input[begin:end:strides], with TensorFlow's masks for the other parts of a subscript."""

def strided_slice_assign_v2(var: T, input_value: Operand, begin: Ints, end: Ints, strides: Ints, axes: Ints | None = None) -> T:
    """Runs aclnnStridedSliceAssignV2."""

def sub(input: T, other: Operand, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = input - alpha * other."""

def subs(input: T, other: Number, alpha: Number = 1, *, out: Out | None = None) -> T:
    """out = input - alpha * other."""

def sum(tensors: _Sequence[T], *, out: Out) -> T:
    """Runs aclnnSum."""

class _SvdResult(_NamedTuple, _Generic[T]):
    sigma: T
    u: T
    v: T
def svd(input: T, full_matrices: bool = True, compute_uv: bool = True, *, sigma: Out | None = None, u: Out | None = None, v: Out | None = None) -> _SvdResult[T]:
    """input = u @ diag(sigma) @ v^H. u and v are written only if compute_uv."""

def swiglu(x: T, dim: Int = -1, *, out: Out | None = None) -> T:
    """out = silu(a) * b, where a and b are the halves of x along dim."""

def swiglu_grad(y_grad: T, x: Operand, dim: Int = -1, *, out: Out | None = None) -> T:
    """The gradient of aclnnSwiGlu with respect to x."""

class _SwigluGroupGradResult(_NamedTuple, _Generic[T]):
    grad_x_out: T
    grad_weight_out: T
def swiglu_group_grad(grad_y: T, x: Operand, weight: Operand | None = None, y_origin: Operand | None = None, group_index: Operand | None = None, clamp_limit: Float = ..., *, grad_x_out: Out, grad_weight_out: Out | None = None) -> _SwigluGroupGradResult[T]:
    """Runs aclnnSwigluGroupGrad."""

class _SwiGluQuantResult(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def swiglu_quant(x: T, smooth_scales: Operand | None = None, offsets: Operand | None = None, group_index: Operand | None = None, activate_left: bool = ..., quant_mode: str | None = None, *, y_out: Out, scale_out: Out) -> _SwiGluQuantResult[T]:
    """Runs aclnnSwiGluQuant."""

class _SwiGluQuantV2Result(_NamedTuple, _Generic[T]):
    y_out: T
    scale_out: T
def swiglu_quant_v2(x: T, smooth_scales: Operand | None = None, offsets: Operand | None = None, group_index: Operand | None = None, activate_left: bool = False, quant_mode: str | None = None, group_list_type: Int = 0, dst_type: Int = 2, *, y_out: Out | None = None, scale_out: Out | None = None) -> _SwiGluQuantV2Result[T]:
    """v = swiglu(x) * smoothScales; y_out = round(v + offsets) if "static", or round(v * scale_out) with scale_out = 127 / max(|v|) over each row."""

def swin_attention_score_quant(query: T, key: Operand, value: Operand, scale_quant: Operand, scale_dequant1: Operand, scale_dequant2: Operand, bias_quant: Operand | None = None, bias_dequant1: Operand | None = None, bias_dequant2: Operand | None = None, padding_mask1: Operand | None = None, padding_mask2: Operand | None = None, query_transpose: bool = ..., key_transpose: bool = ..., value_transpose: bool = ..., softmax_axes: Int = ..., *, out: Out) -> T:
    """Runs aclnnSwinAttentionScoreQuant."""

class _SwinTransformerLnQkvQuantResult(_NamedTuple, _Generic[T]):
    query_output_out: T
    key_output_out: T
    value_output_out: T
def swin_transformer_ln_qkv_quant(x: T, gamma: Operand, beta: Operand, weight: Operand, bias: Operand, quant_scale: Operand, quant_offset: Operand, dequant_scale: Operand, head_num: Int, seq_length: Int, epsilon: Float, ori_height: Int, ori_weight: Int, h_win_size: Int, w_win_size: Int, weight_transpose: bool, *, query_output_out: Out, key_output_out: Out, value_output_out: Out) -> _SwinTransformerLnQkvQuantResult[T]:
    """Runs aclnnSwinTransformerLnQkvQuant."""

def swish(input: T, beta: Number | None = None, *, out: Out | None = None) -> T:
    """out = input * sigmoid(beta * input); beta is 1 if NULL."""

def swish_backward(grad_output: T, input: Operand, beta: Number | None = None, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnSwish."""

class _SyncBatchNormGatherStatsResult(_NamedTuple, _Generic[T]):
    batch_mean: T
    batch_invstd: T
def sync_batch_norm_gather_stats(total_sum: T, total_square_sum: Operand, sample_count: Operand, mean: Operand, variance: Operand, momentum: Float = 0.1, eps: Float = 1e-05, *, batch_mean: Out | None = None, batch_invstd: Out | None = None) -> _SyncBatchNormGatherStatsResult[T]:
    """batch_mean, batch_invstd and the running mean and variance, from each rank's sums and count."""

def take(input: T, index: Operand, *, out: Out | None = None) -> T:
    """out[i] = element index[i] of the flattened input."""

def tan(input: T, *, out: Out | None = None) -> T:
    """out = tan(input)."""

def tanh(input: T, *, out: Out | None = None) -> T:
    """out = tanh(input)."""

def tanh_backward(grad_output: T, output: Operand, *, grad_input: Out | None = None) -> T:
    """grad_input = grad_output * (1 - output ^ 2)."""

def tf_scatter_add(var: T, indices: Operand, updates: Operand) -> T:
    """Runs aclnnTfScatterAdd."""

class _ThnnFusedLstmCellResult(_NamedTuple, _Generic[T]):
    hy_out: T
    cy_out: T
    storage_out: T
def thnn_fused_lstm_cell(input_gates: T, hidden_gates: Operand, cx: Operand, input_bias: Operand | None = None, hidden_bias: Operand | None = None, *, hy_out: Out | None = None, cy_out: Out | None = None, storage_out: Out | None = None) -> _ThnnFusedLstmCellResult[T]:
    """cy_out = f * cx + i * g and hy_out = o * tanh(cy_out); storage_out has the gates i, f, g, o."""

class _ThnnFusedLstmCellBackwardResult(_NamedTuple, _Generic[T]):
    grad_gates_out: T
    grad_cx_out: T
    grad_bias_out: T
def thnn_fused_lstm_cell_backward(grad_hy: Operand | None = None, grad_c: Operand | None = None, cx: Operand = ..., cy: Operand = ..., storage: Operand = ..., has_bias: bool = True, *, grad_gates_out: Out | None = None, grad_cx_out: Out | None = None, grad_bias_out: Out | None = None) -> _ThnnFusedLstmCellBackwardResult[_Any]:
    """The gradients of aclnnThnnFusedLstmCell's gates, cx and bias."""

def threshold(input: T, threshold: Number, value: Number, *, out: Out | None = None) -> T:
    """out = input <= threshold ? value : input."""

def threshold_backward(grad_output: T, input: Operand, threshold: Number, *, out: Out | None = None) -> T:
    """out = input <= threshold ? 0 : grad_output."""

class _TopKTopPSampleResult(_NamedTuple, _Generic[T]):
    logits_select_idx: T
    logits_top_kp_select: T
def top_k_top_p_sample(logits: T, top_k: Operand, top_p: Operand, q: Operand | None = None, eps: Float = 1e-08, is_need_logits: bool = False, top_k_guess: Int = 32, *, logits_select_idx: Out | None = None, logits_top_kp_select: Out | None = None) -> _TopKTopPSampleResult[T]:
    """logits_select_idx = argmax(softmax(logits after top-k and top-p) / (q + eps)) of each row."""

class _TopKTopPSampleV2Result(_NamedTuple, _Generic[T]):
    logits_select_idx: T
    logits_top_kp_select: T
    logits_idx: T
    logits_sort_masked: T
def top_k_top_p_sample_v2(logits: T, top_k: Operand, top_p: Operand, q: Operand | None = None, min_ps: Operand | None = None, eps: Float = 1e-08, is_need_logits: bool = False, top_k_guess: Int = 32, ks_max: Int = 1024, input_is_logits: bool = True, is_need_sample_result: bool = False, *, logits_select_idx: Out | None = None, logits_top_kp_select: Out | None = None, logits_idx: Out | None = None, logits_sort_masked: Out | None = None) -> _TopKTopPSampleV2Result[T]:
    """logits_select_idx = argmax(softmax(logits after top-k, top-p, min-p) / (q + eps)) by row."""

class _TopkResult(_NamedTuple, _Generic[T]):
    values_out: T
    indices_out: T
def topk(input: T, k: Int, dim: Int = -1, largest: bool = True, sorted: bool = True, *, values_out: Out | None = None, indices_out: Out | None = None) -> _TopkResult[T]:
    """values_out = the k largest (or smallest) elements along dim; indices_out = where they are."""

def trace(input: T, *, out: Out | None = None) -> T:
    """out = the sum of the diagonal of a matrix."""

def trans_convolution_weight(weight_in: T, transposed: bool, groups: Int, *, weight_out: Out) -> T:
    """Runs aclnnTransConvolutionWeight."""

def trans_matmul_weight(mm_weight: T) -> T:
    """Runs aclnnTransMatmulWeight."""

def trans_quant_param_v2(scale: T, offset: Operand | None = None, *, out: Out | None = None) -> T:
    """out = the first 19 bits of scale and a 9-bit offset, in the word that quantised products read."""

def trans_quant_param_v3(scale: T, offset: Operand | None = None, round_mode: Int = 0, *, out: Out | None = None) -> T:
    """aclnnTransQuantParamV2, where round_mode 1 rounds the scale and 0 cuts it."""

class _TransformBiasRescaleQkvResult(_NamedTuple, _Generic[T]):
    q_out: T
    k_out: T
    v_out: T
def transform_bias_rescale_qkv(qkv: T, qkv_bias: Operand, num_heads: Int, *, q_out: Out | None = None, k_out: Out | None = None, v_out: Out | None = None) -> _TransformBiasRescaleQkvResult[T]:
    """The thirds of qkv + qkv_bias, split into heads. q_out is divided by the root of the head size."""

def transpose_batch_matmul(x1: T, x2: Operand, bias: Operand | None = None, scale: Operand | None = None, perm_x1: Ints = ..., perm_x2: Ints = ..., perm_y: Ints = ..., cube_math_type: Int = 0, batch_split_factor: Int = 1, *, out: Out | None = None) -> T:
    """out = (x1.permute(perm_x1) @ x2.permute(perm_x2)).permute(perm_y), in batch_split_factor parts. With a scale, out = round(that * scale)."""

def transpose_batch_matmul_weight_nz(x1: T, x2: Operand, bias: Operand | None = None, scale: Operand | None = None, perm_x1: Ints = ..., perm_x2: Ints = ..., perm_y: Ints = ..., cube_math_type: Int = 0, batch_split_factor: Int = 1, *, out: Out | None = None) -> T:
    """aclnnTransposeBatchMatMul for x2 in FRACTAL_NZ."""

def transpose_quant_batch_matmul(x1: T, x2: Operand, bias: Operand, x1_scale: Operand, x2_scale: Operand, dtype: Int, group_size: Int, perm_x1: Ints, perm_x2: Ints, perm_y: Ints, batch_split_factor: Int, *, out: Out) -> T:
    """Runs aclnnTransposeQuantBatchMatMul."""

def transpose_quant_batch_matmul_weight_nz(x1: T, x2: Operand, bias: Operand, x1_scale: Operand, x2_scale: Operand, dtype: Int, group_size: Int, perm_x1: Ints, perm_x2: Ints, perm_y: Ints, batch_split_factor: Int, *, out: Out) -> T:
    """Runs aclnnTransposeQuantBatchMatMulWeightNz."""

class _TriangularSolveResult(_NamedTuple, _Generic[T]):
    x_out: T
    m_out: T
def triangular_solve(input: T, a: Operand, upper: bool = True, transpose: bool = False, unitriangular: bool = False, *, x_out: Out | None = None, m_out: Out | None = None) -> _TriangularSolveResult[T]:
    """Solves a @ x_out = input, using one triangle of a. m_out, which may be NULL, gets a copy of a."""

def tril(input: T, diagonal: Int = 0, *, out: Out | None = None) -> T:
    """out = input with zeros above the given diagonal."""

def triu(input: T, diagonal: Int = 0, *, out: Out | None = None) -> T:
    """out = input with zeros below the given diagonal."""

def trunc(input: T, *, out: Out | None = None) -> T:
    """out = trunc(input)."""

def unfold_grad(grad_out: T, input_sizes: Ints, dim: Int, size: Int, step: Int, *, grad_in: Out | None = None) -> T:
    """grad_in = the windows of grad_out, each added back where it was cut from along dim."""

class _UniqueResult(_NamedTuple, _Generic[T]):
    value_out: T
    inverse_out: T
def unique(input: T, sorted: bool = True, return_inverse: bool = False, *, value_out: Out | None = None, inverse_out: Out | None = None) -> _UniqueResult[T]:
    """value_out = the distinct elements; inverse_out = each element's place among them."""

class _Unique2Result(_NamedTuple, _Generic[T]):
    value_out: T
    inverse_out: T
    counts_out: T
def unique2(input: T, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False, *, value_out: Out | None = None, inverse_out: Out | None = None, counts_out: Out | None = None) -> _Unique2Result[T]:
    """value_out = the distinct elements; inverse_out = each one's place; counts_out = how many."""

class _UniqueConsecutiveResult(_NamedTuple, _Generic[T]):
    value_out: T
    inverse_out: T
    counts_out: T
def unique_consecutive(input: T, return_inverse: bool = False, return_counts: bool = False, dim: Int = 1000, *, value_out: Out | None = None, inverse_out: Out | None = None, counts_out: Out | None = None) -> _UniqueConsecutiveResult[T]:
    """value_out = input with each run of equal slices cut to one. dim 1000 flattens input."""

class _UniqueDimResult(_NamedTuple, _Generic[T]):
    value_out: T
    inverse_out: T
    counts_out: T
def unique_dim(input: T, sorted: bool = True, return_inverse: bool = False, dim: Int = ..., *, value_out: Out | None = None, inverse_out: Out | None = None, counts_out: Out | None = None) -> _UniqueDimResult[T]:
    """value_out = the distinct slices along dim; inverse_out = their places; counts_out = how many."""

def upsample_bicubic2d(input: T, output_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out = input, resized by cubic convolution along each axis."""

def upsample_bicubic2d_aa(x: T, output_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out = x, resized with a cubic filter that widens when shrinking."""

def upsample_bicubic2d_aa_grad(grad_output: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleBicubic2dAA."""

def upsample_bicubic2d_backward(grad_out: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnUpsampleBicubic2d."""

def upsample_bilinear2d(input: T, output_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out = input, resized by linear interpolation along each axis."""

def upsample_bilinear2d_aa(input: T, output_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out = input, resized with a triangle filter that widens when shrinking."""

def upsample_bilinear2d_aa_backward(grad_output: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleBilinear2dAA."""

def upsample_bilinear2d_backward(grad_out: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleBilinear2d, in its older form."""

def upsample_bilinear2d_backward_v2(grad_out: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleBilinear2d."""

def upsample_linear1d(input: T, output_size: Ints, align_corners: bool = False, scales: Float = -1.0, *, out: Out | None = None) -> T:
    """out = input, resized by linear interpolation."""

def upsample_linear1d_backward(grad_out: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleLinear1d."""

def upsample_nearest1d(input: T, output_size: Ints, *, out: Out | None = None) -> T:
    """out[i] = input[floor(i / scale)] along each resized axis."""

def upsample_nearest1d_backward(grad_out: T, output_size: Ints, input_size: Ints, scales: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleNearest1d."""

def upsample_nearest1d_v2(input: T, output_size: Ints, scale_l: Float = 0.0, *, out: Out | None = None) -> T:
    """out[i] = input[floor(i / scale)] along each resized axis."""

def upsample_nearest2d(input: T, output_size: Ints, *, out: Out | None = None) -> T:
    """out[i] = input[floor(i / scale)] along each resized axis."""

def upsample_nearest2d_backward(grad_out: T, output_size: Ints, input_size: Ints, scales_h: Float = 0.0, scales_w: Float = 0.0, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnUpsampleNearest2d."""

def upsample_nearest2d_v2(input: T, output_size: Ints, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out[i] = input[floor(i / scale)] along each resized axis."""

def upsample_nearest3d(input: T, output_size: Ints, scales_d: Float = 0.0, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out[i] = input[floor(i / scale)] along each resized axis."""

def upsample_nearest3d_backward(grad_out: T, output_size: Ints, input_size: Ints, scales_d: Float = 0.0, scales_h: Float = 0.0, scales_w: Float = 0.0, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnUpsampleNearest3d."""

def upsample_nearest_exact1d(input: T, output_size: Ints, scales: Float = 0.0, *, out: Out | None = None) -> T:
    """out[i] = input[floor((i + 0.5) / scale)] along each resized axis."""

def upsample_nearest_exact1d_backward(grad_output: T, output_size: Ints, input_size: Ints, scales: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleNearestExact1d."""

def upsample_nearest_exact2d(input: T, output_size: Ints, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out[i] = input[floor((i + 0.5) / scale)] along each resized axis."""

def upsample_nearest_exact2d_backward(grad_output: T, output_size: Ints, input_size: Ints, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """The gradient of aclnnUpsampleNearestExact2d."""

def upsample_nearest_exact3d(input: T, output_size: Ints, scales_d: Float = 0.0, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out[i] = input[floor((i + 0.5) / scale)] along each resized axis."""

def upsample_nearest_exact3d_backward(grad_out: T, output_size: Ints, input_size: Ints, scales_d: Float = 0.0, scales_h: Float = 0.0, scales_w: Float = 0.0, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnUpsampleNearestExact3d."""

def upsample_trilinear3d(input: T, output_size: Ints, align_corners: bool = False, scales_d: Float = 0.0, scales_h: Float = 0.0, scales_w: Float = 0.0, *, out: Out | None = None) -> T:
    """out = input, resized by linear interpolation along each axis."""

def upsample_trilinear3d_backward(grad_out: T, output_size: Ints, input_size: Ints, align_corners: bool = False, scales_d: Float = 0.0, scales_h: Float = 0.0, scales_w: Float = 0.0, *, grad_input: Out | None = None) -> T:
    """The gradient of aclnnUpsampleTrilinear3d."""

def var(input: T, dim: Ints = ..., unbiased: bool = True, keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = sum((input - mean)^2) / (count - unbiased) over dim."""

def var_correction(input: T, dim: Ints = ..., correction: Int = 1, keep_dim: bool = False, *, out: Out | None = None) -> T:
    """out = sum((input - mean)^2) / (count - correction) over dim."""

class _VarMeanResult(_NamedTuple, _Generic[T]):
    var_out: T
    mean_out: T
def var_mean(input: T, dim: Ints = ..., correction: Int = 1, keep_dim: bool = False, *, var_out: Out | None = None, mean_out: Out | None = None) -> _VarMeanResult[T]:
    """var_out and mean_out = the variance and the mean over dim."""

def weight_quant_batch_matmul(x1: T, x2: Operand, diagonal_matrix: Operand, deq_offset: Operand, deq_scale: Operand, add_offset: Operand, mul_scale: Operand, bias: Operand, transpose_x1: bool, transpose_x2: bool, antiquant_scale: Float, antiquant_offset: Float, *, out: Out) -> T:
    """Runs aclnnWeightQuantBatchMatmul."""

def weight_quant_batch_matmul_nz(x: T, weight: Operand, antiquant_scale: Operand, antiquant_offset: Operand | None = None, quant_scale: Operand | None = None, quant_offset: Operand | None = None, bias: Operand | None = None, antiquant_group_size: Int = 0, *, y: Out | None = None) -> T:
    """aclnnWeightQuantBatchMatmulV2 for a weight in FRACTAL_NZ, on the 950."""

def weight_quant_batch_matmul_v2(x: T, weight: Operand, antiquant_scale: Operand, antiquant_offset: Operand | None = None, quant_scale: Operand | None = None, quant_offset: Operand | None = None, bias: Operand | None = None, antiquant_group_size: Int = 0, *, y: Out | None = None) -> T:
    """y = x @ ((weight + antiquantOffset) * antiquant_scale) + bias, then round(y * quantScale + quantOffset) if there is a quantScale."""

def weight_quant_batch_matmul_v3(x: T, weight: Operand, antiquant_scale: Operand, antiquant_offset: Operand | None = None, quant_scale: Operand | None = None, quant_offset: Operand | None = None, bias: Operand | None = None, antiquant_group_size: Int = 0, inner_precise: Int = 0, *, y: Out | None = None) -> T:
    """aclnnWeightQuantBatchMatmulV2, where inner_precise 1 lets the chip trade precision for speed."""

def weight_quant_matmul_all_reduce(x1: T, x2: Operand, bias: Operand, antiquant_scale: Operand, antiquant_offset: Operand, x3: Operand, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, antiquant_group_size: Int, *, output: Out) -> T:
    """Runs aclnnWeightQuantMatmulAllReduce."""

class _WeightQuantMatmulAllReduceAddRmsNormResult(_NamedTuple, _Generic[T]):
    y: T
    norm_out: T
def weight_quant_matmul_all_reduce_add_rms_norm(x1: T, x2: Operand, bias: Operand, antiquant_scale: Operand, antiquant_offset: Operand, residual: Operand, gamma: Operand, epsilon: Float, group: str, reduce_op: str, comm_turn: Int, stream_mode: Int, antiquant_group_size: Int, *, y: Out, norm_out: Out) -> _WeightQuantMatmulAllReduceAddRmsNormResult[T]:
    """Runs aclnnWeightQuantMatmulAllReduceAddRmsNorm."""

class _WeightQuantPreprocessResult(_NamedTuple, _Generic[T]):
    out_weight: T
    out_weight_scale: T
    out_weight_offset: T
    out_bias: T
def weight_quant_preprocess(weight: T, weight_scale: Operand, weight_offset: Operand | None = None, bias: Operand | None = None, x_dtype: DTypeName = ..., x_scale_dtype: DTypeName = ..., k_group_size: Int = ..., *, out_weight: Out, out_weight_scale: Out, out_weight_offset: Out | None = None, out_bias: Out | None = None) -> _WeightQuantPreprocessResult[T]:
    """Runs aclnnWeightQuantPreprocess."""

def xlog1py(x: T, y: Operand, *, z: Out) -> T:
    """Runs aclnnXlog1py."""

def xlogy_scalar_other(input: T, other: Number, *, out: Out | None = None) -> T:
    """out = input * log(other), and 0 where input is 0."""

def xlogy_scalar_self(input: Number, other: T, *, out: Out | None = None) -> T:
    """out = input * log(other), and 0 where input is 0."""

def xlogy_tensor(input: T, other: Operand, *, out: Out | None = None) -> T:
    """out = input * log(other), and 0 where input is 0."""
