"""Forward and backward of the core operators through torch_npu, against float64 on the CPU."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F

CASES = {
    "conv1d": (partial(F.conv1d, stride=2, padding=1), [(2, 4, 9), (6, 4, 3), (6,)]),
    "conv1d unbatched": (partial(F.conv1d, dilation=2), [(4, 9), (6, 4, 3)]),
    "conv2d": (
        partial(F.conv2d, stride=(2, 1), padding=(1, 2)),
        [(2, 3, 7, 6), (4, 3, 3, 2), (4,)],
    ),
    "conv2d grouped": (partial(F.conv2d, groups=2, dilation=2), [(2, 4, 7, 7), (6, 2, 2, 3)]),
    "conv2d depthwise": (partial(F.conv2d, groups=4), [(2, 4, 5, 5), (4, 1, 3, 3), (4,)]),
    "conv2d strided view": (lambda x, w: F.conv2d(x.mT[..., ::2], w), [(2, 3, 8, 5), (4, 3, 2, 2)]),
    "conv3d": (
        partial(F.conv3d, stride=(1, 2, 1), padding=1),
        [(2, 2, 4, 5, 3), (3, 2, 2, 3, 2), (3,)],
    ),
    "conv_transpose1d": (partial(F.conv_transpose1d, stride=2), [(2, 4, 5), (4, 3, 3), (3,)]),
    "conv_transpose2d": (
        partial(F.conv_transpose2d, stride=2, padding=1, output_padding=1, groups=2),
        [(2, 4, 4, 3), (4, 3, 3, 3), (6,)],
    ),
    "conv_transpose3d": (
        partial(F.conv_transpose3d, stride=2),
        [(1, 2, 3, 3, 2), (2, 3, 2, 3, 2), (3,)],
    ),
    "conv_tbc": (partial(torch.conv_tbc, pad=1), [(7, 2, 4), (3, 4, 5), (5,)]),
    "conv_tbc unpadded": (torch.conv_tbc, [(7, 2, 4), (2, 4, 5), (5,)]),
    "hardtanh": (partial(F.hardtanh, min_val=-0.5, max_val=0.75), [(3, 5, 7)]),
    "hardtanh in place": (lambda x: F.hardtanh(x.clone(), inplace=True), [(40,)]),
    "reflect pad 1d": (partial(F.pad, pad=(2, 1), mode="reflect"), [(2, 3, 5)]),
    "reflect pad 2d": (partial(F.pad, pad=(2, 1, 0, 3), mode="reflect"), [(2, 3, 5, 4)]),
    "reflect pad 3d": (partial(F.pad, pad=(2, 1, 0, 3, 1, 2), mode="reflect"), [(2, 2, 3, 5, 4)]),
    "reflect pad 3d unbatched": (partial(F.pad, pad=(1,) * 6, mode="reflect"), [(2, 3, 4, 2)]),
    "addbmm": (torch.addbmm, [(4, 5), (3, 4, 6), (3, 6, 5)]),
    "addbmm scaled": (partial(torch.addbmm, beta=0.5, alpha=-2), [(5,), (3, 4, 6), (3, 6, 5)]),
    "addbmm in place": (
        lambda c, a, b: c.clone().addbmm_(a, b, beta=2),
        [(4, 5), (2, 4, 6), (2, 6, 5)],
    ),
}
# As a share of the largest value: a few roundings to the dtype.
TOLERANCES = {torch.float32: 1e-6, torch.float16: 2**-9, torch.bfloat16: 2**-6}


@pytest.fixture(autouse=True)
def _full_precision():
    before, torch.npu.conv.allow_hf32 = torch.npu.conv.allow_hf32, False
    yield
    torch.npu.conv.allow_hf32 = before


def result_and_gradients(function, inputs, dtype, place):
    leaves = [place(each).requires_grad_() for each in inputs]
    result = function(*leaves)
    result.backward(place(random(result.shape, dtype, seed=99)))
    return [result.detach(), *(leaf.grad for leaf in leaves)]


def random(shape, dtype, seed):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed)).to(dtype)


def errors(function, shapes, dtype):
    inputs = [random(shape, dtype, seed) for seed, shape in enumerate(shapes)]
    found = result_and_gradients(function, inputs, dtype, lambda tensor: tensor.npu())
    expected = result_and_gradients(function, inputs, dtype, torch.Tensor.double)
    for ours, exact in zip(found, expected, strict=True):
        assert (ours.device.type, ours.dtype, ours.shape) == ("npu", dtype, exact.shape)
        yield float((ours.cpu().double() - exact).abs().max() / exact.abs().max())


@pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
@pytest.mark.parametrize("name", CASES)
def test_agrees_with_the_cpu(name, dtype):
    assert all(error <= TOLERANCES[dtype] for error in errors(*CASES[name], dtype))


def test_hf32_which_is_torch_npus_default_costs_precision():
    torch.npu.conv.allow_hf32 = True
    assert 1e-5 < max(errors(*CASES["conv2d"], torch.float32)) < 2**-9
