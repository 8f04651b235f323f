"""What the samples leave out: where the chips differ, aliasing, large tensors and messages."""

import contextlib
import math

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import aclnn_py as aclnn
from aclnn_py.operators.elementwise import special
from aclnn_py.operators.kit.parallel import BLOCK_SIZE


def run(npu, name, *arguments, out=None):
    """Call an operator on host arrays. `out` is the output's dtype, if not the first array's."""
    hosts = [each for each in arguments if isinstance(each, np.ndarray)]
    shape = np.broadcast_shapes(*(host.shape for host in hosts))
    result = npu.empty(shape, out or hosts[0].dtype)
    uploaded = [npu.tensor(each) if isinstance(each, np.ndarray) else each for each in arguments]
    npu.call(f"aclnn{name}", *uploaded, result)
    return result.numpy()


def half(value):
    return np.array([value], np.float16)


def brain(value):
    return np.array([value], ml_dtypes.bfloat16)


def single(value):
    return np.array([value], np.float32)


HALF_TENTH = half(0.1)  # 0.09998
CHIP_DIFFERENCES = {
    # The 910B rounds a scalar to the tensor's float16 first; the 950 computes in float32.
    "scale by 2^16": ("Muls", (half(0.5), 65536.0), None, np.inf, 32768),
    "divide by 2^16": ("Divs", (half(1024), 65536.0), None, 0, 2**-6),
    "add a rounded scalar": ("Adds", (half(-2048), 2049.0, 1), None, 0, 1),
    "addcmul's value": ("Addcmul", (half(0), half(128), half(256), 1e-8), None, 0, half(32768e-8)),
    "addcmul's whole value": ("Addcmul", (half(-2048), half(1), half(1), 2049), None, 0, 0),
    # The 910B rounds after each step.
    "addcmul's product": (
        "Addcmul",
        (half(-2 - 2**-8), *[half(1 + 2**-10)] * 2, 2.0),
        None,
        0,
        2**-19,
    ),
    "addcdiv's quotient": ("Addcdiv", (half(0), half(60000), half(0.5), 0.25), None, np.inf, 30000),
    "lerp's weight": ("Lerps", (half(0), half(2048), 1e-8), None, 0, half(2048e-8)),
    # The 910B rounds alpha to bfloat16, and then its product.
    "add's alpha": ("Add", (brain(-256), brain(1), 257), None, 0, 1),
    "add's product": ("Add", (brain(-288), brain(17), 17), None, 0, 1),
    "a scalar's product": ("Subs", (brain(288), 17, 17), None, 0, -1),
    # The 910B compares in float64 if the scalar does not fit, but only for > and >=.
    ">= a tenth": ("GeScalar", (HALF_TENTH, 0.1), "bool", False, True),
    "< a tenth": ("LtScalar", (HALF_TENTH, 0.1), "bool", False, False),
    "== a tenth": ("EqScalar", (HALF_TENTH, 0.1), "bool", True, True),
    # The 950 lets a 0-d tensor count for its kind alone.
    "== a 0-d tenth": ("EqTensor", (HALF_TENTH, np.array(0.1, np.float32)), "bool", False, True),
    # The 950 multiplies by the reciprocal.
    "41 / 41": ("Divs", (single(41), 41.0), None, 1, 1 - 2**-24),
    # The 910B truncates int64 quotients in float32.
    "a long quotient": (
        "DivMod",
        (np.array([2**24 + 1]), np.array([1]), 1),
        None,
        2**24,
        2**24 + 1,
    ),
    "the sign of -0": ("Signbit", (single(-0.0),), "bool", False, True),
    # Both floor the rounded quotient, where Python gives 9.
    "1 // 0.1": ("FloorDivide", (single(1), single(0.1)), None, 10, 10),
    # A result is rounded to the promoted dtype before it is cast to a wider output.
    "a wider output": ("Add", (half(2048), half(1), 1), "float32", 2048, 2048),
}


@pytest.mark.parametrize("row", CHIP_DIFFERENCES.values(), ids=CHIP_DIFFERENCES)
def test_each_chip_rounds_where_its_source_does(npu, row):
    name, arguments, out, on_910b, on_950 = row
    assert run(npu, name, *arguments, out=out) == (on_950 if "950" in npu.soc else on_910b)


@pytest.mark.parametrize("name", ["Floor", "Round"])
def test_rounding_keeps_large_integers(npu, name):
    assert run(npu, name, np.array([2**62 + 1])) == 2**62 + 1


A = half(1 + 2**-10)
BELOW = half(-1 - 2**-9)
# In float16 most of the 910B's kernels round after each step, and round their scalars too.
FOREACH_DIFFERENCES = {
    "AddListV2": (([BELOW], [A], 1 + 2**-10), 0, 2**-20),
    "AddcmulList": (([BELOW], [A], [A], half(1)), 0, 2**-20),
    "AddcmulScalarV2": (([BELOW], [A], [A], 1.0), 2**-20, 2**-20),
    "AddcdivList": (
        ([half(-1 / 3)], [half(1)], [half(3)], half(1)),
        0,
        single(1 / 3)[0] - 1365 / 4096,
    ),
    "SubListV2": (([half(1 + 2**-9)], [A], 1 + 2**-10), 0, -(2**-20)),
    "AddScalarList": (([half(-2048)], [2049.0]), 0, 1),
}


@pytest.mark.parametrize("name", FOREACH_DIFFERENCES)
def test_each_chip_rounds_a_list_where_its_source_does(npu, name):
    arguments, on_910b, on_950 = FOREACH_DIFFERENCES[name]

    def uploaded(value):
        if isinstance(value, list):
            return list(map(uploaded, value))
        return npu.tensor(value) if isinstance(value, np.ndarray) else value

    out = npu.empty(1, "float16")
    npu.call(f"aclnnForeach{name}", *map(uploaded, arguments), [out])
    assert out.numpy() == half(on_950 if "950" in npu.soc else on_910b)


@pytest.mark.npu_emulator
def test_a_list_past_the_chips_limit_is_refused_or_warned_of(npu):
    many = [npu.tensor(single(4))] * 300
    outs = [npu.empty(1, "float32") for _ in many]
    if "950" in npu.soc:
        with pytest.raises(aclnn.AclError, match="300 tensors; the 950 takes 256"):
            npu.call("aclnnForeachSqrt", many, outs)
    else:
        with pytest.warns(aclnn.ChipMayDifferWarning, match="stops after 256"):
            npu.call("aclnnForeachSqrt", many, outs)
        assert outs[-1].numpy() == 2


@pytest.mark.npu_emulator
def test_an_empty_input_leaves_the_gradient_of_the_slopes_unwritten(npu):
    x, slopes = npu.empty((0, 3), "float32"), npu.tensor(np.ones(3, np.float32))
    with pytest.warns(aclnn.ChipMayDifferWarning, match="gradWeight unwritten"):
        npu.call("aclnnPreluBackward", x, x, slopes, x, npu.empty(3, "float32"))


@pytest.mark.npu_emulator
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "arguments", "chip"),
    [("AddV3", (1.0, single(1), 1), "910B"), ("Sinh", (single(1),), "950")],
)
def test_a_chip_that_only_the_page_leaves_out_gets_a_warning(npu, name, arguments, chip):
    expected = pytest.warns(aclnn.ChipMayDifferWarning, match="page does not list")
    with expected if chip in npu.soc else contextlib.nullcontext():
        run(npu, name, *arguments)


def test_float16_parts_make_a_complex32(npu):
    whole = run(npu, "Complex", np.array([1, 2], np.float16), half(-3), out="complex32")
    assert whole.view(np.float16).tolist() == [1, -3, 2, -3]


def test_integer_powers_with_negative_exponents(npu):
    bases, exponents = np.array([2, 1, -1, -1, 3]), np.array([-1, -5, -3, -2, 2])
    assert run(npu, "PowTensorTensor", bases, exponents).tolist() == [0, 1, -1, 1, 9]


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_tensor_of_many_blocks_is_updated_in_place(npu, dtype):
    random = np.random.default_rng(0)
    x = random.integers(-99, 99, (3, BLOCK_SIZE + 5)).astype(dtype)
    row = random.integers(-99, 99, BLOCK_SIZE + 5).astype(dtype)
    tensor = npu.tensor(x)
    npu.call("aclnnInplaceAdd", tensor, npu.tensor(row), 2)
    npu.call("aclnnForeachAddListV2", [tensor], [tensor], 1.0, [tensor])
    np.testing.assert_array_equal(tensor.numpy(), 2 * (x + 2 * row))


def test_an_input_that_overlaps_the_output_is_read_before_it_is_written(npu):
    x = np.arange(2 * BLOCK_SIZE + 1, dtype=np.float32)
    tensor = npu.tensor(x)
    npu.call("aclnnInplaceAdd", tensor[1:], tensor[:-1], 1)
    np.testing.assert_array_equal(tensor.numpy()[1:], x[1:] + x[:-1])


@given(shapes=arrays.mutually_broadcastable_shapes(num_shapes=3, min_side=0, max_side=3))
def test_any_shapes_broadcast(npu, shapes):
    random = np.random.default_rng(0)
    x, y, z = (np.array(random.integers(-9, 9, shape)) for shape in shapes.input_shapes)
    np.testing.assert_array_equal(run(npu, "Addcmul", x, y, z, 3), x + 3 * y * z)


@given(x=st.integers(-(2**31) + 1, 2**31 - 1), y=st.integers(-999, 999).filter(bool))
def test_quotients_and_remainders_add_up(npu, x, y):
    pair = np.array([x], np.int32), np.array([y], np.int32)
    assert (run(npu, "DivMod", *pair, 2), run(npu, "RemainderTensorTensor", *pair)) == divmod(x, y)
    truncated, left = run(npu, "DivMod", *pair, 1).item(), run(npu, "FmodTensor", *pair).item()
    assert left == math.fmod(x, y)
    assert truncated * y + left == x


def test_the_error_functions_are_good_to_float32():
    x = np.concatenate([np.linspace(-9, 9, 20001), np.geomspace(1e-30, 1, 2001)]).astype(np.float32)
    for ours, exact, error in [(special.erf, math.erf, 4e-7), (special.erfc, math.erfc, 1e-7)]:
        np.testing.assert_allclose(ours(x), [exact(value) for value in x.tolist()], rtol=error)


def test_the_error_functions_are_good_to_float64():
    x = np.concatenate(
        [np.linspace(-26, 26, 20001), np.geomspace(1e-300, 1, 2001), [np.inf, np.nan]]
    )
    for ours, exact in [(special.erf, math.erf), (special.erfc, math.erfc)]:
        with np.errstate(invalid="ignore"):
            np.testing.assert_allclose(ours(x), [exact(value) for value in x.tolist()], rtol=2e-15)


@pytest.mark.parametrize(
    ("name", "exact"), [("FmodTensor", np.fmod), ("RemainderTensorTensor", np.mod)]
)
@pytest.mark.parametrize("span", [3, 30])
def test_float32_remainders_have_the_c_librarys_bits(npu, name, exact, span):
    random = np.random.default_rng(0)
    x, y = (
        random.choice([-1, 1], (2, 9999)) * 10 ** random.uniform(-span, span, (2, 9999))
    ).astype(np.float32)
    x[:3333] = y[:3333] * random.integers(-99, 99, 3333)
    np.testing.assert_array_equal(run(npu, name, x, y).view(np.int32), exact(x, y).view(np.int32))


def test_log1p_and_arctan2_are_good_to_float32():
    x = np.geomspace(1e-30, 1e30, 9999, dtype=np.float32)
    both = np.concatenate([x, -x[x < 1], [0, -0.0, -1, np.inf]], dtype=np.float32)
    others = np.random.default_rng(0).normal(size=both.size).astype(np.float32)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(special.log1p(both), np.log1p(both, dtype=float), rtol=5e-7)
        for pair in [(both, others), (others, both)]:
            np.testing.assert_allclose(
                special.arctan2(*pair), np.arctan2(*pair, dtype=float), rtol=3e-7
            )


def test_erfinv_is_good_to_float32():
    torch = pytest.importorskip("torch")
    near_ends = np.geomspace(6e-8, 0.5, 2001)
    y = np.concatenate([near_ends, 1 - near_ends, near_ends - 1]).astype(np.float32)
    exact = torch.erfinv(torch.from_numpy(y).double())
    np.testing.assert_allclose(special.erfinv(y), exact.numpy(), rtol=1.2e-7)


def spec(dtype="float32", shape=(2, 3)):
    return aclnn.TensorSpec(shape, dtype)


REFUSALS = [
    ("Add", (spec("int32"), spec("int32"), 0.5, spec("int32")), 161002, "alpha is the float64 0.5"),
    (
        "Add",
        (spec(), spec(shape=(2,)), 1, spec()),
        161002,
        r"other is \(2,\); they do not broadcast",
    ),
    ("InplaceAdd", (spec("int64"), spec(), 1), 161002, "can't be cast to the desired output type"),
    ("InplaceLerps", (spec(shape=(3,)), spec(), 0.5), 161002, "it must be .*CheckShape failed"),
    ("InplaceSin", (spec("int32"),), 161002, "selfRef is int32"),
    ("Sinc", (spec(), None), 561103, "out is NULL"),
    ("Gcd", (spec(), spec(), spec("int32")), 161002, "promote to float32"),
    ("InplaceCopy", (spec(), spec("hifloat8")), 561003, "hifloat8 to float32 is not emulated"),
    ("ForeachNorm", ([spec()], 3, [spec(shape=())]), 561003, "order 3 is not emulated"),
    ("ForeachRoundOffNumberV2", ([spec()], 6, [spec()]), 561003, "roundMode 6 on float32 is not"),
]


@pytest.mark.parametrize(("name", "arguments", "status", "message"), REFUSALS)
@pytest.mark.npu_emulator  # it expects the emulator's words
def test_a_refusal_names_its_cause(npu, name, arguments, status, message):
    with pytest.raises(aclnn.AclError, match=message) as caught:
        npu.check(f"aclnn{name}", *arguments)
    assert caught.value.status == status
