"""Launches the convolutions, and steers round the calls that CANN gets wrong.

Each detour is made of other aclnn operators, so it is right on a chip too. A call that is itself
wrong takes no detour, and the operator refuses it in its own words.
"""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import ASCEND_910B, chip_from_soc
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.binding.call import Call
from aclnn_py.binding.launch import check
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional.staging import new_result, submit
from aclnn_py.functional.typed.arguments import labelled_by_rank
from aclnn_py.functional.typed.convolution_settings import Settings, settings_for
from aclnn_py.operators.convolution.geometry import tbc_output_shape

# The orders of axes that turn TBC data and weights into a 1-D convolution's.
_DATA_AS_NCL = (1, 2, 0)
_WEIGHT_AS_NCL = (2, 1, 0)


class Gradients(NamedTuple):
    """Each is of the operands' kind (array, Tensor or torch tensor), or None if masked off."""

    grad_input: Any
    grad_weight: Any
    grad_bias: Any


def like(tensor: Tensor, shape: Shape | None = None) -> Tensor:
    return new_result(tensor, tensor.shape if shape is None else shape, tensor.spec.acl_dtype)


def _call(name: str, first: Tensor, *others: Any) -> Call:
    arguments = [
        labelled_by_rank(each) if isinstance(each, Tensor) else each for each in (first, *others)
    ]
    return Call(first._card, name, arguments)


def _run(name: str, first: Tensor, *others: Any) -> None:
    _submit(_call(name, first, *others))


def _submit(call: Call) -> None:
    submit(call, *call.tensors)


def convolve(
    input: Tensor, weight: Tensor, bias: Tensor | None, settings: Settings, mode: int, out: Tensor
) -> None:
    if _takes_shortcut(input, weight, settings) and (
        bias is not None or input.shape[2] % weight.shape[2]
    ):
        input, weight, out = (labelled_by_rank(each)[:, :, None] for each in (input, weight, out))
        settings = settings_for(4, stride=(1, *settings.stride))
    _run("aclnnConvolution", input, weight, bias, *settings, out, mode)


def _takes_shortcut(input: Tensor, weight: Tensor, settings: Settings) -> bool:
    """CANN has a 1-D shortcut for long, adjacent windows on one channel, which forgets the bias.

    It also misreads a batch whose rows do not end with a window.
    """
    if input.ndim != 3 or weight.ndim != 3 or input.shape[1] != 1 or weight.shape[2] <= 63:
        return False
    return settings in [settings_for(3, weight.shape[2], padding) for padding in (0, (0, 0))]


def fill_gradients(
    grad_output: Tensor,
    input: Tensor,
    weight: Tensor,
    settings: Settings,
    mode: int,
    out: Gradients,
) -> None:
    expected = settings.output_shape(input.shape, weight.shape)
    if not (input.size and weight.size):
        judged = _as_cann_can_judge(settings)
        check(_backward_call(grad_output, input, weight, judged, mode, Gradients(None, None, None)))
        if expected is None:  # CANN compares no ranks here
            raise ValueError(
                f"input is {input.shape} and weight is {weight.shape}; their ranks must match"
            )
        _require_shape(grad_output, expected, input, weight, settings)
        _fill_gradients_of_empty(grad_output, (0, *range(2, input.ndim)), out)
    elif settings.pads_past_stride and grad_output.shape == expected and grad_output.size:
        _fill_gradients_past_stride(grad_output, input, weight, settings, mode, out)
    else:
        call = _backward_call(grad_output, input, weight, settings, mode, out)
        if expected is not None and not _fits(grad_output, expected, input, weight, settings):
            with warnings.catch_warnings():  # the error below says more than the emulator's doubt
                warnings.simplefilter("ignore", ChipMayDifferWarning)
                check(call)
            _require_shape(grad_output, expected, input, weight, settings)
        _submit(call)


def _as_cann_can_judge(settings: Settings) -> Settings:
    """In an empty call, CANN reads four paddings as two and still limits the output padding."""
    if settings.pads_past_stride:
        settings = settings._replace(output_padding=(0,) * len(settings.stride))
    if len(settings.stride) == 2 and len(settings.padding) == 4 and min(settings.padding) >= 0:
        halves = tuple((total + 1) // 2 for total in settings.total_padding)
        settings = settings._replace(padding=halves)
    return settings


def _backward_call(
    grad_output: Tensor,
    input: Tensor,
    weight: Tensor,
    settings: Settings,
    mode: int,
    out: Gradients,
) -> Call:
    mask, bias_sizes = [each is not None for each in out], grad_output.shape[1:2]
    operands = grad_output, input, weight
    return _call("aclnnConvolutionBackward", *operands, bias_sizes, *settings, mask, mode, *out)


def _fits(
    grad_output: Tensor, expected: Shape, input: Tensor, weight: Tensor, settings: Settings
) -> bool:
    """A transposed call's gradient says by its shape how much output padding there was."""
    if grad_output.shape == expected or not settings.transposed:
        return grad_output.shape == expected
    adjoint = settings._replace(transposed=False)
    return adjoint.output_shape(grad_output.shape, weight.shape) == input.shape


def _require_shape(
    grad_output: Tensor, expected: Shape, input: Tensor, weight: Tensor, settings: Settings
) -> None:
    """On some of its paths CANN takes a gradient of any shape, and crops or misreads it."""
    if not _fits(grad_output, expected, input, weight, settings):
        raise ValueError(
            f"grad_output is {grad_output.shape}, but the convolution of input {input.shape} with "
            f"weight {weight.shape} is {expected}"
        )


def _fill_gradients_of_empty(grad_output: Tensor, summed_axes: Shape, out: Gradients) -> None:
    """CANN refuses some of these gradients, and makes up the bias's without reading grad_output."""
    for gradient in (out.grad_input, out.grad_weight):
        if gradient is not None and gradient.size:
            _run("aclnnInplaceZero", gradient)
    if out.grad_bias is not None and out.grad_bias.size:
        _sum_into(out.grad_bias, grad_output, summed_axes)


def _sum_into(out: Tensor, values: Tensor, axes: Shape) -> None:
    _run("aclnnReduceSum", values, axes, False, out.spec.acl_dtype, out)


def _fill_gradients_past_stride(
    grad_output: Tensor,
    input: Tensor,
    weight: Tensor,
    settings: Settings,
    mode: int,
    out: Gradients,
) -> None:
    """CANN has no gradient for output padding that reaches the stride.

    Both paddings only crop and extend the unpadded result, so the same steps are undone on
    grad_output.
    """
    zeros = (0,) * len(settings.stride)
    unpadded = settings._replace(padding=zeros, output_padding=zeros)
    whole = like(grad_output, unpadded.output_shape(input.shape, weight.shape))
    call = _backward_call(whole, input, weight, unpadded, mode, out._replace(grad_bias=None))
    check(call)
    kept: list[slice] = []
    pads: list[int] = []
    extents = zip(grad_output.shape[2:], whole.shape[2:], settings.sides, strict=True)
    for given, extent, (cropped, _) in extents:
        before = min(cropped, extent)
        count = min(given, extent - before)
        kept.append(slice(count))
        pads = [before, extent - before - count, *pads]
    _run("aclnnConstantPadNd", grad_output[(..., *kept)], pads, 0.0, whole)
    _submit(call)
    if out.grad_bias is not None:
        _sum_into(out.grad_bias, grad_output, (0, *range(2, input.ndim)))


def _is_valid_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int, result: Tensor) -> bool:
    tensors = [labelled_by_rank(each) for each in (input, weight, bias, result)]
    layouts = [(each.ndim, each.format) for each in tensors]
    if layouts != [(3, Format.NCL), (3, Format.NCL), (1, Format.ND), (3, Format.NCL)]:
        return False
    if pad < 0 or not result.size or any(each.spec.acl_dtype not in dt.FLOATS for each in tensors):
        return False
    channels_match = input.shape[2:] == weight.shape[1:2] and bias.shape == weight.shape[2:]
    return channels_match and result.shape == tbc_output_shape(input.shape, weight.shape, pad)


def convolve_tbc(
    input: Tensor, weight: Tensor, bias: Tensor, pad: int, mode: int, out: Tensor
) -> None:
    # aclnnConvTbc counts the padding on one side only when it asks whether the kernel fits.
    is_misjudged = input.ndim == weight.ndim == 3 and len(input) + pad < len(weight)
    can_convolve = input.size > 0 and input.dtype == weight.dtype
    if is_misjudged and can_convolve and _is_valid_tbc(input, weight, bias, pad, out):
        data, result = input.transpose(_DATA_AS_NCL), out.transpose(_DATA_AS_NCL)
        filters = weight.transpose(_WEIGHT_AS_NCL)
        convolve(data, filters, bias, settings_for(3, padding=pad), mode, result)
    else:
        _run("aclnnConvTbc", input, weight, bias, pad, out, mode)


def fill_tbc_gradients(
    grad_output: Tensor,
    input: Tensor,
    weight: Tensor,
    bias: Tensor,
    pad: int,
    mode: int,
    out: Gradients,
) -> None:
    is_empty = not (input.size and weight.size)
    is_trap = is_empty or (pad == 0 and _is_misread_on_950(weight))
    is_known_mode = CubeMathType.KEEP_DTYPE <= mode <= CubeMathType.USE_HF32
    if not (is_trap and is_known_mode and _is_valid_tbc(input, weight, bias, pad, grad_output)):
        _run("aclnnConvTbcBackward", grad_output, input, weight, bias, pad, mode, *out)
    elif is_empty:
        _fill_gradients_of_empty(grad_output, (0, 1), out)
    else:
        source, data, grad_input = (
            each.transpose(_DATA_AS_NCL) for each in (grad_output, input, out.grad_input)
        )
        filters, grad_weight = (
            each.transpose(_WEIGHT_AS_NCL) for each in (weight, out.grad_weight)
        )
        as_ncl = Gradients(grad_input, grad_weight, None)
        fill_gradients(source, data, filters, settings_for(3), mode, as_ncl)
        _sum_into(out.grad_bias, grad_output, (0, 1))


def _is_misread_on_950(weight: Tensor) -> bool:
    """The 950 takes one input and one output channel, unpadded, for a pointwise convolution."""
    if weight.shape[1:] != (1, 1) or weight.shape[0] == 1:
        return False
    return (chip_from_soc(weight.device.soc) or ASCEND_910B).is_950
