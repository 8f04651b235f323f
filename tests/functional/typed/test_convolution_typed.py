"""The typed convolutions. A warning fails a test here, since they must be right on a chip too."""

import ml_dtypes
import numpy as np
import pytest
from support.convolution import (
    GRADIENTS,
    expected_by_reference,
    random_layer,
    seeded,
    small_integers,
)

import aclnn_py as aclnn
from aclnn_py.operators.convolution.samples.layers import EMPTY_BATCH, LAYERS, LINE, PLANE, Layer
from aclnn_py.operators.convolution.samples.tbc import LONG_KERNEL, PADDED, TBC_LAYERS, TbcLayer

pytestmark = pytest.mark.filterwarnings("error::aclnn_py.ChipMayDifferWarning")


def keywords(layer):
    return {name: getattr(layer, name) for name in Layer._fields[3:]}


def operands(layer):
    arrays = small_integers(layer.backward())
    return arrays["gradOutput"], arrays["input"], arrays["weight"]


def assert_gradients(device, layer, gradients):
    case = layer.backward()
    expected = expected_by_reference(device, case, small_integers(case))
    for name, got in zip(GRADIENTS, gradients, strict=True):
        want = expected[name].values if name in expected else np.zeros(layer.input)
        assert got.shape == want.shape
        np.testing.assert_array_equal(got, want, name)


def by_name(layers):
    return pytest.mark.parametrize("layer", layers, ids=lambda layer: layer.name)


PAST_THE_STRIDE = [
    Layer("1-D output padding past the stride", (2, 2, 4), (2, 3, 2), 1, 0, 3, 1, True, 2),
    Layer("the same in 2-D", (2, 4, 3, 4), (4, 2, 2, 3), (2, 1), 1, (4, 2), 2, True, (3, 1)),
    Layer("the same in 3-D", (1, 2, 2, 3, 2), (2, 2, 2, 2, 2), 2, 0, 3, 1, True, (2, 1, 0)),
    Layer("padding crops every term", (1, 1, 1), (1, 1, 1), 1, 2, 6, 1, True, 5),
]
EMPTY = [
    Layer("no input channels", (2, 0, 5), (3, 0, 2)),
    Layer("no filters", (2, 3, 5), (0, 3, 2)),
    Layer("no height", (2, 2, 0, 4), (3, 2, 1, 2), padding=(1, 0)),
    Layer("empty with four paddings", (0, 1, 4, 2), (1, 1, 3, 3), padding=(0, 0, 1, 0)),
    Layer("empty, transposed", (0, 4, 3), (4, 3, 2), 2, groups=2, transposed=True),
    Layer("empty, past the stride", (0, 2, 2, 3, 2), (2, 2, 2, 2, 2), 2, 0, 3, 1, True, (2, 1, 0)),
]


@by_name([*LAYERS, *PAST_THE_STRIDE, *EMPTY, *seeded(random_layer, 10)])
def test_convolution_backward(npu, layer):
    assert_gradients(npu, layer, aclnn.convolution_backward(*operands(layer), **keywords(layer)))


@by_name([*LAYERS, *PAST_THE_STRIDE, Layer("CANN drops the bias", (2, 1, 130), (3, 1, 64), 64)])
def test_convolution(npu, layer):
    arrays = small_integers(layer.forward())
    got = aclnn.convolution(arrays["input"], arrays["weight"], arrays["bias"], **keywords(layer))
    assert got.shape == layer.output
    for expected in expected_by_reference(npu, layer.forward(), arrays).values():
        np.testing.assert_array_equal(got, expected.values)


TBC_TRAPS = [
    LONG_KERNEL,
    TbcLayer("one channel", (6, 2, 1), (3, 1, 1)),
    TbcLayer("no input channels", (4, 2, 0), (2, 0, 3)),
    TbcLayer("no time steps", (0, 2, 2), (2, 2, 3), 1),
]


@by_name([*TBC_LAYERS, *TBC_TRAPS, TbcLayer("no taps", (4, 2, 2), (0, 2, 3))])
def test_conv_tbc_backward(npu, layer):
    arrays = small_integers(layer.backward())
    given = [arrays[name] for name in ("self", "input", "weight", "bias")]
    assert_gradients(npu, layer, aclnn.conv_tbc_backward(*given, layer.pad))


@by_name([*TBC_LAYERS, *TBC_TRAPS])
def test_conv_tbc(npu, layer):
    arrays = small_integers(layer.forward())
    got = aclnn.conv_tbc(arrays["self"], arrays["weight"], arrays["bias"], layer.pad)
    expected = expected_by_reference(npu, layer.forward(), arrays)["output"]
    np.testing.assert_array_equal(got, expected.values)


@by_name([LINE, PAST_THE_STRIDE[0], EMPTY[0]])
@pytest.mark.parametrize("wanted", range(3))
def test_masked_gradients_are_none(npu, layer, wanted):
    mask = [index == wanted for index in range(3)]
    whole = aclnn.convolution_backward(*operands(layer), **keywords(layer))
    part = aclnn.convolution_backward(*operands(layer), **keywords(layer), output_mask=mask)
    assert [gradient is not None for gradient in part] == mask
    np.testing.assert_array_equal(part[wanted], whole[wanted])


@by_name([PLANE, EMPTY_BATCH, PAST_THE_STRIDE[0]])
def test_each_gradient_has_its_partners_dtype(npu, layer):
    dtypes = np.float16, ml_dtypes.bfloat16, np.float32
    given = [array.astype(dtype) for array, dtype in zip(operands(layer), dtypes, strict=True)]
    gradients = aclnn.convolution_backward(*given, **keywords(layer))
    assert [each.dtype for each in gradients] == [ml_dtypes.bfloat16, np.float32, np.float16]
    assert_gradients(npu, layer, [each.astype(np.float32) for each in gradients])


def test_one_element_stands_for_every_axis(npu):
    layer = Layer("", (1, 2, 3, 4), (2, 2, 2, 2), 2, 1, 2, 1, True, 1)
    settings = {"stride": [2], "padding": (1,), "dilation": np.array([2]), "output_padding": [1]}
    got = aclnn.convolution_backward(*operands(layer), transposed=True, **settings)
    assert_gradients(npu, layer, got)


def test_output_padding_passes_its_gradient_to_the_bias_alone(npu):
    layer = PAST_THE_STRIDE[0]
    source, input, weight = operands(layer)
    finite = aclnn.convolution_backward(source, input, weight, **keywords(layer))
    source[..., -2:] = np.nan
    got = aclnn.convolution_backward(source, input, weight, **keywords(layer))
    np.testing.assert_array_equal(got.grad_input, finite.grad_input)
    np.testing.assert_array_equal(got.grad_weight, finite.grad_weight)
    assert np.isnan(got.grad_bias).all()


def test_an_empty_call_needs_a_weight_of_the_inputs_rank(npu):
    source, input, weight = operands(EMPTY_BATCH)
    with pytest.raises(ValueError, match="their ranks must match"):
        aclnn.convolution_backward(source, input, weight[..., 0], **keywords(EMPTY_BATCH))


def test_transposed_refusals_blame_what_the_caller_got_wrong(npu):
    input, weight, source = (np.ones((1, 1, size), np.float32) for size in (3, 2, 11))
    with pytest.raises(aclnn.AclError, match=r"gradOutput is .*, but its length must be 8\.\.10"):
        aclnn.convolution_backward(source, input, weight, stride=3, transposed=True)
    with pytest.raises(aclnn.AclError, match="padding crops the result, whose length would be -2"):
        aclnn.convolution(input, weight, padding=3, transposed=True)


def test_a_transposed_gradient_implies_its_output_padding(npu):
    layer = Layer("", (1, 2, 3), (2, 2, 2), stride=3, transposed=True, output_padding=2)
    got = aclnn.convolution_backward(*operands(layer), stride=3, transposed=True)
    assert_gradients(npu, layer, got)


@by_name([LINE, PLANE, PAST_THE_STRIDE[1]])
def test_device_tensors_may_be_labelled_nd(npu, layer):
    tensors = [npu.tensor(array, "ND") for array in operands(layer)]
    gradients = aclnn.convolution_backward(*tensors, **keywords(layer))
    assert all(gradient.is_contiguous for gradient in gradients)
    assert_gradients(npu, layer, [gradient.numpy() for gradient in gradients])


def test_tbc_tensors_may_be_labelled_nchw_as_the_header_says(npu):
    arrays = small_integers(PADDED.backward())
    given = [npu.tensor(arrays[name], "NCHW") for name in ("self", "input", "weight", "bias")]
    gradients = aclnn.conv_tbc_backward(*given, PADDED.pad)
    assert_gradients(npu, PADDED, [gradient.numpy() for gradient in gradients])


@pytest.mark.parametrize("mask", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
@pytest.mark.parametrize("shape", [(1, 2, 2, 3), (2, 2, 3, 3)])
@pytest.mark.npu_emulator  # it expects the emulator's words
def test_a_misshapen_gradient_is_never_accepted(npu, shape, mask):
    _, input, weight = operands(Layer("", (1, 2, 10, 10), (2, 2, 2, 2), stride=3))
    with pytest.raises((aclnn.AclError, ValueError), match=r"grad_?[oO]utput is \("):
        aclnn.convolution_backward(
            np.ones(shape, np.float32), input, weight, stride=3, output_mask=list(map(bool, mask))
        )


@pytest.mark.parametrize(
    ("layer", "changes", "error", "message"),
    [
        (PLANE, {"stride": 0}, aclnn.AclError, "stride is"),
        (PLANE, {"stride": (1, 1, 1)}, aclnn.AclError, "length must be 2"),
        (PLANE, {"stride": 1.5}, TypeError, "stride"),
        (PLANE, {"groups": 2**31}, ValueError, "groups"),
        (PLANE, {"output_mask": (True, True)}, ValueError, "output_mask"),
        (EMPTY_BATCH, {"groups": 2}, aclnn.AclError, "channels"),
        (EMPTY_BATCH, {"cube_math_type": 4}, aclnn.AclError, "cubeMathType"),
        (EMPTY_BATCH, {"padding": (-1, 1, 0, 0)}, aclnn.AclError, "padding"),
        (EMPTY_BATCH, {"stride": 2}, ValueError, "grad_output is"),
        (PAST_THE_STRIDE[0], {"padding": (0, 0)}, aclnn.AclError, "length must be 1"),
        (PAST_THE_STRIDE[0], {"padding": (-1,)}, aclnn.AclError, "padding"),
        (PAST_THE_STRIDE[0], {"cube_math_type": 4}, aclnn.AclError, "aclnnConvolutionBackward"),
    ],
)
@pytest.mark.npu_emulator  # it expects the emulator's words
def test_bad_arguments(npu, layer, changes, error, message):
    with pytest.raises(error, match=message):
        aclnn.convolution_backward(*operands(layer), **{**keywords(layer), **changes})


@by_name(TBC_TRAPS[1:3])
@pytest.mark.parametrize("fault", ["bias", "dtype", "mode"])
def test_a_wrong_tbc_call_takes_no_detour(npu, layer, fault):
    arrays = small_integers(layer.backward())
    bias = np.zeros(7, np.float32) if fault == "bias" else arrays["bias"]
    source = arrays["self"].astype(np.float64 if fault == "dtype" else np.float32)
    with pytest.raises(aclnn.AclError, match="aclnnConvTbcBackward"):
        aclnn.conv_tbc_backward(
            source, arrays["input"], arrays["weight"], bias, cube_math_type=4 * (fault == "mode")
        )
