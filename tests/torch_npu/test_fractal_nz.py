"""FRACTAL_NZ through torch_npu: its layout in memory, the way back, and the products."""

import ctypes
import itertools

import pytest
import torch
import torch_npu
from torch.nn.functional import linear

ND, NZ = 2, 29
IS_950 = "950" in torch.npu.get_device_name()

pytestmark = pytest.mark.usefixtures("internal_formats")


def whole_numbers(*shape, dtype=torch.float16):
    seeded = torch.Generator().manual_seed(sum(shape))
    return torch.randint(-4, 5, shape, generator=seeded).to(dtype)


def in_nz(tensor):
    return torch_npu.npu_format_cast(tensor.npu(), NZ)


@pytest.mark.parametrize(("dtype", "width"), [(torch.float16, 16), (torch.int8, 32)])
def test_the_memory_holds_the_chips_tiles(dtype, width):
    matrix = whole_numbers(20, 40, dtype=dtype)
    tiled = in_nz(matrix)
    assert torch_npu.get_npu_format(tiled) == NZ
    want = torch.zeros(-(-40 // width), 2, 16, width, dtype=dtype)
    for row, column in itertools.product(range(20), range(40)):
        want[column // width, row // 16, row % 16, column % width] = matrix[row, column]
    got = torch.empty_like(want)
    torch.npu.synchronize()
    copy = ctypes.CDLL("libascendcl.so").aclrtMemcpy
    copy.argtypes = [ctypes.c_size_t] * 4 + [ctypes.c_int]
    assert copy(got.data_ptr(), got.nbytes, tiled.data_ptr(), got.nbytes, 2) == 0
    assert torch.equal(got, want)


@pytest.mark.parametrize("shape", [(20, 40), (3, 17, 5)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int8, torch.int32])
def test_a_cast_and_back(dtype, shape):
    matrix = whole_numbers(*shape, dtype=dtype)
    tiled = in_nz(matrix)
    assert torch.equal(torch_npu.npu_format_cast(tiled, ND).cpu(), matrix)
    assert torch.equal(tiled.cpu(), matrix)


@pytest.mark.skipif(IS_950, reason="torch_npu refuses to cast a view there")
def test_a_view_comes_back():
    matrix = whole_numbers(20, 40)
    assert torch.equal(in_nz(matrix).t().cpu(), matrix.t())
    assert torch.equal(in_nz(matrix)[3:7].cpu(), matrix[3:7])


PRODUCTS = {
    "mm": (lambda x, w, b: x @ w, (40, 24)),
    "linear": (lambda x, w, b: linear(x, w), (24, 40)),
    "linear with a bias": (lambda x, w, b: linear(x, w, b), (24, 40)),
    "linear over a batch": (lambda x, w, b: linear(x.view(2, 3, 40), w), (24, 40)),
    "addmm": (lambda x, w, b: torch.addmm(b, x, w, alpha=2), (40, 24)),
}


@pytest.mark.parametrize("name", PRODUCTS)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_product_reads_the_tiles(dtype, name):
    if IS_950 and "batch" in name:
        pytest.skip("torch_npu refuses a batch against an NZ matrix there")
    product, shape = PRODUCTS[name]
    x, weight, bias = (whole_numbers(*each, dtype=dtype) for each in ((6, 40), shape, (24,)))
    got = product(x.npu(), in_nz(weight), bias.npu())
    assert torch.equal(got.cpu(), product(x.float(), weight.float(), bias.float()).to(dtype))


def test_an_operator_without_the_format_refuses_it():
    with pytest.raises(RuntimeError, match=r"(?i)format|graph operator"):
        (in_nz(whole_numbers(20, 40)) + 1).cpu()


@pytest.mark.parametrize("place", [torch.Tensor.npu, in_nz])
def test_heads_multiply_with_their_own_weights(place):
    x, weight = whole_numbers(5, 4, 32), whole_numbers(4, 32, 16)
    got = torch_npu.npu_transpose_batchmatmul(
        x.npu(), place(weight), perm_x1=(1, 0, 2), perm_x2=(0, 1, 2), perm_y=(1, 0, 2)
    )
    assert torch.equal(got.cpu(), torch.einsum("thk,hkn->thn", x.float(), weight.float()).half())


@pytest.mark.skipif(IS_950, reason="the 950 has no graph operators")
def test_the_graph_form_of_a_product():
    left, right = whole_numbers(2, 5, 8), whole_numbers(2, 3, 8).transpose(1, 2)
    torch.npu.config.allow_internal_format = False
    got = torch_npu.npu_bmmV2(left.npu(), right.npu(), [])
    assert torch.equal(got.cpu(), (left.float() @ right.float()).half())
