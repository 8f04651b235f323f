"""Elementwise work through torch_npu, against the CPU: other dtypes, gradients and optimisers."""

import itertools

import pytest
import torch
import torch.nn.functional as F

import aclnn_py as aclnn

IS_950 = "950" in torch.npu.get_device_name()
FLOATS = [torch.float32, torch.float16, torch.bfloat16]


def values(dtype, seed, shape=(4, 6)):
    """Multiples of a quarter (or whole numbers) that are never zero, so that ties occur."""
    generator = torch.Generator().manual_seed(seed)
    sizes = torch.randint(1, 14, shape, generator=generator)
    signed = sizes * (torch.randint(0, 2, shape, generator=generator) * 2 - 1)
    return (signed / 4 if dtype.is_floating_point else signed).to(dtype)


def assert_same(function, *inputs, **tolerances):
    actual = function(*(tensor.npu() for tensor in inputs))
    expected = function(*(tensor.clone() for tensor in inputs))
    torch.testing.assert_close(actual, expected, check_device=False, equal_nan=True, **tolerances)


ANY_DTYPE = {
    "add": lambda x, y: (x + y, x + 2, 2 + x, x.add(y[0], alpha=3), x.t().add_(y.t())),
    "add a 0-d CPU tensor": lambda x, y: (x + torch.tensor(2), torch.tensor(2) + x),
    "sub": lambda x, y: (x - y, 2 - x, x - 1.5, torch.rsub(x, y, alpha=2), x.sub_(1)),
    "mul": lambda x, y: (x * y, x * 0.5, x * (y > 0), x.mul_(y)),
    "div": lambda x, y: (x / y, x / 4, 2 / x),
    "rounded div": lambda x, y: (x // y, x // 2, x.div(y, rounding_mode="trunc")),
    "remainders": lambda x, y: (x % y, x % -2, 5 % x, x.fmod(y), x.fmod(2)),
    "pow": lambda x, y: (x**2, x**3, 2 ** x.abs(), x.abs() ** 0.5),
    "compare": lambda x, y: (x < y, x <= y, x == y, x != y, x > 1, x >= 0.5, x.clone().lt_(y)),
    "logic": lambda x, y: ((x > 0) & (y > 0), (x > 0) | (y > 0), (x > 0) ^ True, ~(x > 0)),
    "select": lambda x, y: (torch.where(x > y, x, y), x.masked_fill(y > 0, 7), x.maximum(y)),
    "clamp": lambda x, y: (x.clamp(-1, 2), x.clamp(min=y), x.clamp_max(1), x.clamp_(max=y)),
    "unary": lambda x, y: (-x, x.abs(), x.sign(), x.relu(), x.sin(), x.sigmoid(), x.abs().sqrt()),
    "fill": lambda x, y: (x.fill_(3).clone(), x.fill_(y[0, 0]).clone(), x.zero_()),
    "cast": lambda x, y: (x.bool(), x.int(), x.half(), x.bfloat16(), x[:, ::2].copy_(y[0, :3])),
}


@pytest.mark.parametrize("dtype", [*FLOATS, torch.int32, torch.int64], ids=str)
@pytest.mark.parametrize("function", ANY_DTYPE.values(), ids=ANY_DTYPE)
def test_everyday_expressions(function, dtype):
    assert_same(function, values(dtype, 0), values(dtype, 1))


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64], ids=str)
def test_bits(dtype):
    def function(x, y):
        return x & y, x | 5, x ^ y, ~x, x << 2, x >> 1, x << y.abs(), x.gcd(y), x.bitwise_and_(6)

    assert_same(function, values(dtype, 0), values(dtype, 1))


ACTIVATIONS = {
    **{f.__name__: f for f in (F.relu, F.silu, F.mish, F.selu, F.softplus, F.glu, F.logsigmoid)},
    **{f.__name__: f for f in (F.hardshrink, F.softshrink, F.hardsigmoid, F.hardswish)},
    **{f.__name__: f for f in (torch.sigmoid, torch.tanh, torch.erf)},
    "gelu": lambda x: F.gelu(x, approximate="tanh"),
    "elu": lambda x: F.elu(x, 0.5),
    "elu_": lambda x: F.elu(x.clone(), 0.5, inplace=True),
    "celu": lambda x: F.celu(x, 2.0),
    "leaky_relu_": lambda x: F.leaky_relu(x.clone(), 0.25, inplace=True),
    "prelu": lambda x: F.prelu(x, x[0]),
    "threshold": lambda x: F.threshold(x, 0.5, -2),
    "logit": lambda x: torch.logit(x / 3, 0.2),
}


def with_gradient(function):
    def both(x):
        result = function(x.requires_grad_())
        return result, *torch.autograd.grad(result, x, result.detach() + 1)

    return both


@pytest.mark.parametrize("function", ACTIVATIONS.values(), ids=ACTIVATIONS)
def test_activations_and_their_gradients(function):
    assert_same(with_gradient(function), values(torch.float32, 0, (16, 6)))


def test_which_gelu_each_chip_computes():
    x = values(torch.float32, 0)
    approximate = "none" if IS_950 else "tanh"
    expected = with_gradient(lambda t: F.gelu(t, approximate=approximate))(x.clone())
    torch.testing.assert_close(with_gradient(F.gelu)(x.npu()), expected, check_device=False)


UNARY = "abs acos asin atan ceil cos cosh erf erfc exp expm1 floor frac log log10 log1p log2 neg"
UNARY += " norm reciprocal round sigmoid sign sin sinh sqrt tan tanh trunc"
BINARY = ["add", "sub", "mul", "div", "maximum", "minimum", "pow"]


@pytest.mark.parametrize("name", UNARY.split())
def test_foreach_of_one_list(name):
    function = getattr(torch, f"_foreach_{name}")
    assert_same(lambda *xs: function(xs), values(torch.float32, 0), values(torch.float32, 1, (5,)))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("name", BINARY)
def test_foreach_with_another_operand(name, dtype):
    function = getattr(torch, f"_foreach_{name}")

    def each_form(x, y):
        return [function([x, y], other) for other in ([y, x], 2, 1.5, [0.5, 3.0])]

    assert_same(each_form, values(dtype, 0).abs(), values(dtype, 1).abs())


def test_foreach_of_three_lists():
    def function(x, y):
        factors = torch.tensor([0.5, -2.0])
        results = [torch._foreach_lerp([x], [y], weight) for weight in (0.75, [x])]
        for combine in (torch._foreach_addcmul, torch._foreach_addcdiv):
            results += [combine([x, y], [y, x], [y, y], k) for k in (0.5, [0.5, 2.0], factors)]
        return results

    assert_same(function, values(torch.float32, 0), values(torch.float32, 1))


OPTIMISERS = {
    "SGD": lambda p: torch.optim.SGD(p, 0.1, 0.9, weight_decay=0.1, nesterov=True, foreach=True),
    "fused SGD": lambda p: torch.optim.SGD(p, 0.1, 0.9, 0.5, weight_decay=0.1, fused=True),
    "Adam": lambda p: torch.optim.Adam(p, 0.1, amsgrad=True, foreach=True),
    "AdamW": lambda p: torch.optim.AdamW(p, 0.1, foreach=True),
    "fused AdamW": lambda p: torch.optim.AdamW(p, 0.1, amsgrad=True, fused=True),
    "RMSprop": lambda p: torch.optim.RMSprop(p, 0.1, centered=True, foreach=True),
}


@pytest.mark.parametrize("make", OPTIMISERS.values(), ids=OPTIMISERS)
def test_optimisers_with_clipping(make):
    def train(*parameters):
        optimiser = make(parameters)
        for _ in range(3):
            for parameter in parameters:
                parameter.grad = parameter.cos()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
        return parameters

    assert_same(train, values(torch.float32, 0), values(torch.float32, 1, (5,)))


@pytest.mark.parametrize("last", [1.0, float("inf")])
def test_loss_scaling(last):
    def step(grad, found, scale, tracker):
        torch._amp_foreach_non_finite_check_and_unscale_([grad], found, 1 / scale)
        torch._amp_update_scale_(scale, tracker, found, 2.0, 0.5, 2)
        return grad, found, scale, tracker

    state = torch.zeros(1), torch.tensor([8.0]), torch.ones(1, dtype=torch.int32)
    assert_same(step, torch.tensor([4.0, last]), *state)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64], ids=str)
@pytest.mark.parametrize("name", ["ge", "gt", "le", "lt", "eq", "ne"])
def test_a_host_number_on_the_left_of_a_comparison(name, dtype):
    compare, x = getattr(torch, name), torch.tensor([0, 1, 2], dtype=dtype)
    for number in (torch.tensor(1, dtype=dtype), torch.tensor(0.5)):
        assert compare(number, x.npu()).tolist() == compare(number, x).tolist()


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_add_relu(dtype):
    x, y = values(dtype, 0), values(dtype, 1)
    expected = (x + 2 * y).relu()
    assert torch.equal(torch._add_relu(x.npu(), y.npu(), alpha=2).cpu(), expected)
    assert torch.equal(torch._add_relu_(x.npu(), y.npu(), alpha=2).cpu(), expected)


@pytest.mark.skipif(not IS_950, reason="only the 950 has these operators")
@pytest.mark.parametrize("amsgrad", [False, True])
def test_fused_adam(amsgrad):
    def trained(start, gradient):
        weight = start.requires_grad_()
        optimizer = torch.optim.Adam([weight], 0.1, weight_decay=0.2, amsgrad=amsgrad, fused=True)
        for step in range(3):
            weight.grad = gradient / (step + 1)
            optimizer.step()
        return weight.detach()

    assert_same(trained, values(torch.float32, 0), values(torch.float32, 1))


NATURAL_DTYPES = {
    "aclnnMul": torch.mul,
    "aclnnDiv": torch.div,
    "aclnnAtan2": torch.atan2,
    "aclnnMaximum": torch.maximum,
    "aclnnGeTensor": torch.ge,
    "aclnnXLogYTensor": torch.xlogy,
}


@pytest.mark.parametrize("name", NATURAL_DTYPES)
def test_the_rule_gives_the_dtype_that_torch_npu_allocates(name):
    kinds = [((3,), "float16"), ((3,), "int32"), ((), "float32"), ((3,), "uint8")]
    for pair in itertools.product(kinds, repeat=2):
        tensors = [torch.ones(shape, dtype=getattr(torch, dtype)).npu() for shape, dtype in pair]
        first, second = (aclnn.TensorSpec(*kind) for kind in pair)
        ours = aclnn.infer(name, soc="950" if IS_950 else "910B", self=first, other=second)["out"]
        assert f"torch.{ours.dtype}" == str(NATURAL_DTYPES[name](*tensors).dtype), pair
