"""aclnnAddbmm: values, the places where they are rounded, and the vendor's traps."""

import warnings

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import plain_loops
from support.raw_calls import addbmm, emulated, random_array

import aclnn_py as aclnn
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.conformance.tolerance import assert_close
from aclnn_py.operators.kit import parallel

F32, F16, BF16 = np.float32, np.float16, ml_dtypes.bfloat16
BOTH = pytest.mark.parametrize("soc", ["910B", "950"])
pytestmark = pytest.mark.filterwarnings("error")


def one_element(soc, left, right, dtype=F32, self=0.0, self_dtype=None, **options):
    """`left` and `right` hold one list of terms for each batch."""
    batch1, batch2 = np.array(left, dtype)[:, None, :], np.array(right, dtype)[:, :, None]
    addend = np.array(self, self_dtype or dtype)
    return addbmm(soc, addend, batch1, batch2, **options).astype(np.float64).item()


@BOTH
@given(
    batches=st.sampled_from([(0, 0), (0, 1), (1, 0), (1, 1), (1, 3), (3, 1), (4, 4)]),
    sizes=st.tuples(st.integers(1, 4), st.integers(0, 5), st.integers(1, 4)),
    dtypes=st.lists(st.sampled_from([F32, F16, BF16]), min_size=4, max_size=4),
    factors=st.tuples(*[st.sampled_from([0, 1, 1, -2, 3])] * 2),
    mode=st.integers(0, 4),
    data=st.data(),
)
def test_small_integers_are_exact_on_every_route(soc, batches, sizes, dtypes, factors, mode, data):
    rows, inner, columns = sizes
    self_shape = data.draw(
        st.sampled_from([(), (columns,), (1, columns), (rows, 1), (rows, columns)])
    )
    rng = np.random.default_rng(data.draw(st.integers(0, 99)))
    shapes = self_shape, (batches[0], rows, inner), (batches[1], inner, columns)
    arrays = [
        rng.integers(-2, 3, shape).astype(t) for shape, t in zip(shapes, dtypes, strict=False)
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ChipMayDifferWarning)
        got = addbmm(soc, *arrays, *factors, mode, dtypes[3])
    np.testing.assert_array_equal(got.astype(np.float64), plain_loops.addbmm(*arrays, *factors))


@BOTH
@pytest.mark.parametrize("dtype", [F32, F16, BF16])
@pytest.mark.parametrize(
    "sizes", [(900, 9, 17, 11), (5, 130, 70, 90), (2, 300, 1, 310), (70, 40, 12, 200)]
)
def test_calls_that_take_several_steps_agree_with_pytorch(soc, dtype, sizes):
    torch = pytest.importorskip("torch")
    batches, rows, inner, columns = sizes
    rng = np.random.default_rng(0)
    shapes = (columns,), (batches, rows, inner), (batches, inner, columns)
    arrays = [random_array(rng, shape, dtype) for shape in shapes]
    wide = [torch.from_numpy(array.astype(np.float64)) for array in arrays]
    want = torch.addbmm(*wide, beta=0.3, alpha=-0.7)
    for mode in range(5):
        got = addbmm(soc, *arrays, 0.3, -0.7, mode)
        assert_close(got, want, cube_math_type=mode, reduction_length=batches * inner)


def test_the_result_does_not_depend_on_the_number_of_threads(monkeypatch):
    rng = np.random.default_rng(0)
    arrays = [random_array(rng, shape) for shape in [(16, 16), (2000, 16, 16), (2000, 16, 16)]]
    results = set()
    for count in (1, 2, 5):
        monkeypatch.setattr(parallel, "thread_count", lambda count=count: count)
        results.add(addbmm("910B", *arrays).tobytes())
    assert len(results) == 1


@pytest.mark.parametrize(
    ("soc", "mode", "value", "rounded"),
    [
        ("910B", 0, 1 + 2**-12, 1 + 2**-12),
        ("950", 4, 1 + 2**-12, 1 + 2**-12),
        ("910B", 1, 1 + 2**-12, 1 + 2**-11),  # a tie goes away from zero
        ("910B", 3, -1 - 2**-12, -1 - 2**-11),
        ("910B", 3, 1 + 2**-12 - 2**-23, 1),
        ("950", 3, 1 + 2**-12, 1),
        ("950", 1, 1 + 2**-11, 1 + 2**-10),
        ("950", 3, 2.0**100, 2.0**100),
        ("950", 2, 1 + 2**-11, 1),  # float16 ties go to even
        ("910B", 2, 1 + 3 * 2**-11, 1 + 2**-9),
        ("910B", -1, 1 + 2**-23, 1 + 2**-23),
    ],
)
def test_each_operand_is_rounded_as_the_mode_says(soc, mode, value, rounded):
    assert one_element(soc, [[value, 0]], [[1, 0]], mode=mode) == rounded
    assert one_element(soc, [[1, 0]], [[value, 0]], mode=mode) == rounded


@BOTH
def test_an_inner_size_of_one_escapes_hf32_unless_self_is_a_bias(soc):
    value = 1 + 2**-20
    assert one_element(soc, [[value]], [[1]], mode=3) == value
    assert one_element(soc, [[value]], [[1]], mode=3, self=[0]) == 1


@BOTH
@pytest.mark.parametrize(("dtype", "large"), [(F16, 2048), (BF16, 256)])
def test_where_16_bit_sums_are_rounded(soc, dtype, large):
    ones = [[1, 1], [1, 1]]
    # Within a batch, and across batches, the sum runs in float32.
    assert one_element(soc, [[large, 1, 1]], [[1, 1, 1]], dtype) == large + 2
    assert one_element(soc, [[large, 0], [1, 0], [1, 0]], [[1, 1]], dtype) == large + 2
    # Each batch's product is stored in 16 bits, unless out is float32.
    assert one_element(soc, [[large, 1], [-large, 0]], ones, dtype) == 0
    assert one_element(soc, [[large, 1], [-large, 0]], ones, dtype, out_dtype=F32) == 1
    # So is their sum, before self is added. A bias comes before that rounding.
    assert one_element(soc, [[large, 0], [1, 0]], ones, dtype, self=-large) == 0
    assert one_element(soc, [[large, 1]], [[1, 1]], dtype, self=-large) == 0
    assert one_element(soc, [[large, 1]], [[1, 1]], dtype, self=[-large]) == 1


def test_the_internal_mode_keeps_float32_products():
    assert one_element("910B", [[2048, 1], [-2048, 0]], [[1, 1]], F16, mode=-1) == 1


@BOTH
def test_float16_products_overflow_even_into_a_float32_result(soc):
    assert one_element(soc, [[300, 0]], [[300, 0]], mode=2) == np.inf
    assert one_element(soc, [[300, 0]], [[300, 0]], F16, mode=2, out_dtype=F32) == 90000
    assert one_element(soc, [[2.0**20, 0]], [[2, 0]], BF16, mode=2) == 2**21


@pytest.mark.parametrize(("soc", "result"), [("910B", 3), ("950", 3 + 2**-9)])
def test_only_the_910b_rounds_the_factors_to_float16(soc, result):
    factor = 1 + 2**-11 - 2**-20
    assert one_element(soc, [[3, 0]], [[1, 0]], F16, alpha=factor, beta=0) == result
    assert one_element(soc, [[3, 0]], [[1, 0]], F16, alpha=factor) == result
    assert one_element(soc, [[3, 0]], [[1, 0]], F16, self=3, alpha=0, beta=factor) == result


@BOTH
def test_scaled_self_is_rounded_only_if_it_is_float16(soc):
    options = {"self": 256, "beta": 257, "alpha": 0, "out_dtype": F32}
    assert one_element(soc, [[1]], [[1]], self_dtype=BF16, **options) == 256 * 257
    assert one_element(soc, [[1]], [[1]], self_dtype=F16, **options) == np.inf


@BOTH
@pytest.mark.parametrize(
    ("left", "options", "result"),
    [
        ([np.inf, 1], {}, np.inf),
        ([1, np.inf], {}, np.nan),  # inf * 0
        ([np.nan, 1], {"alpha": 0, "self": 2}, 2),
        ([3, 1], {"beta": 0, "self": np.nan}, 3),
        ([3, 1], {"beta": 1e-60, "self": np.nan}, 3),  # the factors are float32
        ([3, 1], {"beta": 2 + 1j, "self": np.nan}, 3),
        ([3, 1], {"alpha": 1e60}, np.inf),
        ([3, 1], {"alpha": 1 + 2**-23}, 3),
        ([3, 1], {"self": np.nan}, np.nan),
        ([np.nan, 1], {"alpha": 0, "beta": 0, "self": np.nan}, 0),
    ],
)
def test_special_values(soc, left, options, result):
    np.testing.assert_equal(one_element(soc, [left], [[1, 0]], **options), result)


@BOTH
@pytest.mark.parametrize(
    ("batch2", "words"),
    [((3, 2, 4), "adds self 3 times"), ((1, 0, 4), "drops self"), ((0, 2, 4), "drops self")],
)
def test_the_bias_routes_bugs_are_warned_of_and_not_copied(soc, batch2, words):
    arrays = np.arange(4, dtype=F32), np.ones((1, 3, batch2[1]), F32), np.ones(batch2, F32)
    with pytest.warns(ChipMayDifferWarning, match=words):
        got = addbmm(soc, *arrays)
    np.testing.assert_array_equal(got, plain_loops.addbmm(*arrays))


def test_a_bias_with_float32_products_is_doubtful_on_the_910b_only():
    call = [[1, 2]], [[1, 1]], F16
    assert one_element("950", *call, self=[4], out_dtype=F32) == 7
    with pytest.warns(ChipMayDifferWarning, match="no 910B kernel"):
        assert one_element("910B", *call, self=[4], out_dtype=F32) == 7


@pytest.mark.parametrize(("beta", "alpha"), [(2, 3), (0, 1), (2, 0)])
def test_out_may_overlap_every_input(beta, alpha):
    values = np.random.default_rng(0).integers(-3, 4, (2, 4, 4)).astype(F32)
    device = emulated("910B")
    shared = device.tensor(values)
    operands = {"batch1": shared, "batch2": shared, "out": shared[0].transpose(1, 0)}
    device.call("aclnnAddbmm", self=shared[0], **operands, beta=beta, alpha=alpha, cubeMathType=0)
    want = plain_loops.addbmm(values[0], values, values, beta, alpha)
    np.testing.assert_array_equal(shared.numpy(), [want.T, values[1]])


def check(self, batch1, batch2, out):
    shapes = {"self": self, "batch1": batch1, "batch2": batch2, "out": out}
    specs = {name: aclnn.TensorSpec(shape, "float32") for name, shape in shapes.items()}
    emulated("910B").check("aclnnAddbmm", **specs, beta=1, alpha=2, cubeMathType=0)


def test_checks_take_any_size():
    side = 1 << 20
    check((side,), (side, side, side), (side, side, side), (side, side))


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        (
            [(2, 2), (1, 2, 3), (1, 4, 2), (2, 2)],
            "batch1 is (1, 2, 3) and batch2 is (1, 4, 2); their inner sizes 3 and 4 must match",
        ),
        (
            [(2, 2), (2, 2, 3), (3, 3, 2), (2, 2)],
            "batch sizes 2 and 3 must match, or one must be 1",
        ),
        ([(3,), (1, 2, 3), (1, 3, 2), (2, 2)], "self is (3,) and the product is (2, 2)"),
        ([(2,), (1, 0, 3), (1, 3, 2), (0, 2)], "make self (0, 2)"),
        ([(2,), (1, 2, 3), (1, 3, 2), (2,)], "it must be (2, 2)"),
    ],
)
def test_messages(shapes, message):
    with pytest.raises(aclnn.AclError) as caught:
        check(*shapes)
    assert message in caught.value.detail
