"""Where the convolutions round, to the bit: each result here is one product or a short sum."""

import ml_dtypes
import numpy as np
import pytest
from support.convolution import run

import aclnn_py as aclnn
from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.conformance.runner import arrays_of
from aclnn_py.operators.convolution.samples.layers import Layer
from aclnn_py.operators.convolution.samples.tbc import TbcLayer
from aclnn_py.operators.kit.sampling.cases import retyped

# In each, one element of the input meets one of the weight.
SINGLE_PRODUCTS = [
    Layer("plain", (1, 1, 1, 1), (1, 1, 1, 1), stride=3, padding=(0, 1, 0, 1)),
    Layer("transposed", (1, 1, 1), (1, 1, 1), transposed=True),
    TbcLayer("tbc", (1, 1, 1), (1, 1, 1)),
]
each_layer = pytest.mark.parametrize("layer", SINGLE_PRODUCTS, ids=lambda layer: layer.name)


def results(device, case, **values):
    """The first element of each tensor, after a call on tensors filled with `values` or ones."""
    if "pad" in case.args:
        values["self"] = values.get("gradOutput" if "gradInput" in case.args else "input", 1)
    values.setdefault("bias", 0)
    arrays = {
        name: np.full(array.shape, values.get(name, 1), array.dtype)
        for name, array in arrays_of(case).items()
    }
    return {name: float(array.flat[0]) for name, array in run(device, case, arrays).items()}


@each_layer
@pytest.mark.parametrize(
    ("value", "mode", "on_910b", "on_950"),
    [
        (1 + 2**-23, 0, 1 + 2**-23, 1 + 2**-23),
        (1 + 2**-13, 3, 1, 1),
        (1 + 2**-12, 3, 1 + 2**-11, 1),
        (1 + 2**-12, 1, 1 + 2**-11, 1),
        (-1 - 2**-11, 3, -1 - 2**-11, -1 - 2**-10),
        (2.0**100, 3, 2.0**100, 2.0**100),
        (1 + 2**-11, 2, 1, 1),
        (1 + 3 * 2**-11, 2, 1 + 2**-9, 1 + 2**-9),
        (70000, 2, np.inf, np.inf),
        (2.0**-26, 2, 0, 0),
    ],
)
def test_float32_operands_are_rounded(npu, layer, value, mode, on_910b, on_950):
    rounded = on_950 if "950" in npu.soc else on_910b
    backward, forward = layer.backward(mode=mode), layer.forward(mode=mode)
    assert results(npu, backward, weight=value)["gradInput"] == rounded
    assert results(npu, backward, input=value)["gradWeight"] == rounded
    assert results(npu, forward, input=value)["output"] == rounded
    assert results(npu, forward, weight=value)["output"] == rounded
    got = results(npu, backward, gradOutput=value)
    assert (got["gradInput"], got["gradWeight"], got["gradBias"]) == (rounded, rounded, value)


@pytest.mark.parametrize(
    ("layer", "products"),
    [
        (SINGLE_PRODUCTS[0], ()),
        (SINGLE_PRODUCTS[1], ()),
        (Layer("kernel = input", (1, 2, 1, 1), (1, 2, 1, 1)), ("910B", "950")),
        (TbcLayer("tbc, kernel = input", (1, 1, 2), (1, 2, 1)), ("910B",)),
        (TbcLayer("tbc, one weight", (1, 1, 1), (1, 1, 1)), ("910B", "950")),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_mode_2_rounds_grad_weight_only_in_matrix_products(npu, layer, products):
    value, rounded = 1 + 2**-10, 1 + 2**-9
    got = results(npu, layer.backward(mode=2), gradOutput=value, input=value, weight=value)
    is_product = ("950" if "950" in npu.soc else "910B") in products
    assert (got["gradInput"], got["gradWeight"]) == (rounded, rounded if is_product else value**2)


def test_a_matrix_product_sees_only_its_own_two_operands(npu):
    case = Layer("", (1, 2, 1, 1), (1, 2, 1, 1)).backward(mode=2)
    case = retyped(case, 0, weight="bfloat16", gradWeight="bfloat16")
    got = results(npu, case, gradOutput=70000)
    assert (got["gradInput"], got["gradWeight"]) == (70000, np.inf)


@each_layer
def test_mixed_operands_are_multiplied_in_float32(npu, layer):
    half = "self" if isinstance(layer, TbcLayer) else "gradOutput"
    case = retyped(layer.backward(), 0, **{half: "float16"})
    if half == "gradOutput":
        case = retyped(case, 0, gradBias="float16")
    assert results(npu, case, weight=1 + 2**-20)["gradInput"] == 1 + 2**-20


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_16_bit_terms_are_summed_in_float32(npu, dtype):
    # A 16-bit sum of ones would stop growing at 2048, or at 256.
    for layer in (Layer("", (1, 1, 4096), (1, 1, 1)), TbcLayer("", (4096, 1, 2), (1, 2, 1))):
        got = results(npu, layer.backward(dtype))
        assert got["gradWeight"] == got["gradBias"] == 4096


@each_layer
def test_float16_results_overflow_to_infinity(npu, layer):
    got = results(npu, layer.backward("float16"), gradOutput=300, input=-300, weight=300)
    assert (got["gradInput"], got["gradWeight"]) == (np.inf, -np.inf)


@pytest.mark.parametrize(
    ("layer", "keeps_input", "keeps_weight"),
    [
        (Layer("a kernel", (2, 1, 3, 3), (1, 1, 2, 2)), (), ()),
        (Layer("kernel = input", (2, 1, 2, 2), (1, 1, 2, 2)), ("910B", "950"), ("910B", "950")),
        (Layer("kernel = stride", (2, 1, 6, 6), (1, 1, 3, 3), stride=3), ("950",), ()),
        (Layer("the same in 3-D", (1, 1, 4, 4, 4), (1, 1, 2, 2, 2), stride=2), ("910B",), ()),
        (Layer("1x1 on one image", (1, 1, 2, 2), (1, 1, 1, 1)), ("950",), ("950",)),
        (TbcLayer("tbc, kernel = input", (2, 1, 2), (2, 2, 1)), ("910B",), ("910B",)),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_mode_2_narrows_bfloat16_except_in_matrix_products(npu, layer, keeps_input, keeps_weight):
    family = "950" if "950" in npu.soc else "910B"
    got = results(npu, layer.backward("bfloat16", 2), gradOutput=2.0**20)
    assert np.isfinite(got["gradInput"]) == (family in keeps_input)
    assert np.isfinite(got["gradWeight"]) == (family in keeps_weight)
    assert np.isfinite(got["gradBias"])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(("groups", "expected"), [(1, 2049), (2, 2048)])
def test_the_910b_passes_a_grouped_grad_weight_through_float16(dtype, groups, expected):
    device = aclnn.Device(backend="emulator", soc="910B")
    case = Layer("", (1, groups, 2049), (groups, 1, 1), groups=groups).backward(dtype)
    got = results(device, retyped(case, 0, gradWeight="float32", gradBias="float32"))
    assert got["gradWeight"] == expected
    assert got["gradBias"] == 2048


def test_the_910b_rounds_grad_input_before_it_widens_it():
    device = aclnn.Device(backend="emulator", soc="910B")
    case = retyped(SINGLE_PRODUCTS[0].backward("bfloat16"), 0, gradInput="float32")
    value = 1 + 2**-7
    got = results(device, case, gradOutput=value, weight=value)
    assert got["gradInput"] == float(ml_dtypes.bfloat16(value * value)) != value * value


@pytest.mark.parametrize("soc", ["910B", "950"])
def test_a_convolution_that_runs_as_a_matrix_product_rounds_as_that_does(soc):
    device = aclnn.Device(backend="emulator", soc=soc)

    def total(x, **settings):
        weight = device.tensor(np.ones_like(x))
        return float(aclnn.convolution(device.tensor(x), weight, **settings).numpy().item())

    line = np.full((1, 1, 64), 1 + 2**-12, np.float32)
    assert total(line, stride=64, cube_math_type=1) == 64.015625
    assert total(line, stride=63, cube_math_type=1) != 64.015625
    large = np.full((1, 1, 2, 2), 2.0**20, as_dtype("bfloat16").numpy)  # too large for float16
    assert total(large, cube_math_type=2) == 2.0**22
