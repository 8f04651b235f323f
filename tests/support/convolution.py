"""Random convolution layers, and ways to run them and to ask PyTorch."""

import numpy as np
from hypothesis import strategies as st

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import run_on, specs_of
from aclnn_py.conformance.tolerance import assert_close, widened
from aclnn_py.operators.convolution.samples.layers import Layer
from aclnn_py.operators.convolution.samples.tbc import TbcLayer
from aclnn_py.operators.kit.sampling.catalog import reference_of
from aclnn_py.operators.kit.sampling.expected import Arguments

GRADIENTS = ("gradInput", "gradWeight", "gradBias")


def random_layer(integer):
    """A layer that both chips accept in float32. `integer(low, high)` makes each choice."""
    dimensions, groups, transposed = integer(1, 3), integer(1, 3), bool(integer(0, 1))
    most_stride, takes_sides = integer(1, 3), dimensions == 2 and integer(0, 1)
    wide, narrow, kernel, stride, padding, dilation, extra = ([] for _ in range(7))
    for axis in range(dimensions):
        kernel.append(integer(1, 4))
        is_depth = dimensions == 3 and axis == 0
        stride.append(integer(1, min(most_stride, kernel[-1]) if is_depth else most_stride))
        dilation.append(integer(1, 3))
        extra.append(integer(0, stride[-1] - 1))
        narrow.append(integer(1, 9 - 2 * dimensions))
        padded = (narrow[-1] - 1) * stride[-1] + (kernel[-1] - 1) * dilation[-1] + 1 + extra[-1]
        most = min((padded - 1) // 2, (kernel[-1] - 1) * dilation[-1] if dimensions == 3 else 4)
        sides = [integer(0, most) for _ in range(2 if takes_sides else 1)]
        padding += sides
        wide.append(padded - sides[0] - sides[-1])
    weight = (groups * integer(1, 3), integer(1, 3), *kernel)
    input = (weight[0], *narrow) if transposed else (groups * weight[1], *wide)
    settings = tuple(stride), tuple(padding), tuple(dilation), groups, transposed
    return Layer(
        "random", (integer(1, 3), *input), weight, *settings, tuple(extra) if transposed else 0
    )


def random_tbc_layer(integer):
    steps, pad = integer(1, 8), integer(0, 3)
    weight = (integer(1, steps + pad), integer(1, 4), integer(2, 4))
    return TbcLayer("random", (steps, integer(1, 3), weight[1]), weight, pad)


def seeded(make, count):
    random = np.random.default_rng(2024)
    return [make(lambda low, high: int(random.integers(low, high + 1))) for _ in range(count)]


@st.composite
def drawn(draw, make):
    return make(lambda low, high: draw(st.integers(low, high)))


def named(case):
    """A layer's call with its operator's name, which its parameters give away."""
    op = "aclnnConvTbc" if "pad" in case.args else "aclnnConvolution"
    op += "Backward" if "gradInput" in case.args else ""
    return type(case)(op, case.args, why=case.why, seed=case.seed)


def check(device, case, **changes):
    case = named(case)
    device.check(case.op, **{**specs_of(case), **changes})


def small_integers(case, seed=0):
    """Contents whose products and sums are exact in float32."""
    random = np.random.default_rng(seed)
    specs = {name: value.spec for name, value in case.args.items() if hasattr(value, "spec")}
    return {n: random.integers(-4, 5, spec.shape).astype(spec.dtype) for n, spec in specs.items()}


def run(device, case, arrays):
    return run_on(device, named(case), arrays)


def expected_by_reference(device, case, arrays):
    wide = {name: widened(array) for name, array in arrays.items()}
    with np.errstate(all="ignore"):
        return reference_of(named(case).op)(Arguments(case, chip_from_soc(device.soc), wide))


def assert_within(tolerance, got, want, name):
    """Compare under the limits of a reference's `Close`."""
    limits = {key: value for key, value in vars(tolerance).items() if key != "values"}
    assert_close(got, want, name=name, **limits)


def expected_by_torch(torch, case, arrays):
    """The outputs in float64, by autograd for the backward operators."""
    args = case.args
    given = {name: torch.tensor(widened(np.array(array))) for name, array in arrays.items()}
    is_tbc, is_backward = "pad" in args, "gradInput" in args
    input = given["input" if "input" in given else "self"].requires_grad_()
    weight = given["weight"].requires_grad_()
    source = given["self" if is_tbc else "gradOutput"] if is_backward else None
    bias = given.get("bias")
    if is_backward and not is_tbc:
        bias = torch.zeros(source.shape[1], dtype=torch.float64)
    if is_backward:
        bias.requires_grad_()
    if is_tbc:
        output = torch.conv_tbc(input, weight, bias, args["pad"])
    else:
        output = _torch_convolution(torch, input, weight, bias, args)
    if not is_backward:
        return {"output": output.detach().numpy()}
    gradients = torch.autograd.grad(output, (input, weight, bias), source)
    rows = zip(GRADIENTS, gradients, args.get("outputMask", [True] * 3), strict=True)
    return {name: gradient.numpy() for name, gradient, is_wanted in rows if is_wanted}


def _torch_convolution(torch, input, weight, bias, args):
    count, padding, transposed = input.ndim - 2, list(args["padding"]), args["transposed"]
    extra = (args["outputPadding"] or [0] * count)[:count]

    def convolve(data, pads):
        settings = args["stride"], pads, args["dilation"], transposed, extra, args["groups"]
        return torch.convolution(data, weight, bias, *settings)

    if len(padding) == count:
        return convolve(input, padding)
    last_axis_first = [*padding[2:], *padding[:2]]
    if transposed:
        cropped = [-side for side in last_axis_first]
        return torch.nn.functional.pad(convolve(input, [0] * count), cropped)
    return convolve(torch.nn.functional.pad(input, last_axis_first), [0] * count)
