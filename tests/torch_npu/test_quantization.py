"""Quantisation through torch_npu, as its users write it, against PyTorch on the CPU."""

import pytest
import torch
import torch_npu
from torch.testing import assert_close

NZ = 29
IS_950 = "950" in torch.npu.get_device_name()
only_950 = pytest.mark.skipif(not IS_950, reason="only the 950 has 8-bit floats")

pytestmark = pytest.mark.usefixtures("internal_formats")


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to(dtype)


def codes(*shape, limit=128, dtype=torch.int8):
    seeded = torch.Generator().manual_seed(sum(shape))
    return torch.randint(-limit, limit, shape, generator=seeded).to(dtype)


def unpacked(words):
    """The int4 values that int32 words carry."""
    nibbles = (words.cpu()[..., None] >> torch.arange(0, 32, 4)) & 15
    return ((nibbles + 8) % 16 - 8).flatten(-2)


def assert_rounds(got, exact):
    assert (got.cpu().float() - exact).abs().max() <= 0.501


@pytest.mark.filterwarnings("ignore:.*quantize_per.*")
@pytest.mark.parametrize("dtype", [torch.qint8, torch.quint8, torch.qint32])
def test_stock_quantisation(dtype):
    x, scales, zeros = normal(4, 3, 5), torch.tensor([0.5, 0.0625, 2**-7]), torch.tensor([0, 3, 9])
    got = torch.quantize_per_tensor(x.npu(), 2**-6, 5, dtype)
    assert torch.equal(
        got.int_repr().cpu(), torch.quantize_per_tensor(x, 2**-6, 5, dtype).int_repr()
    )
    got = torch.quantize_per_channel(x.npu(), scales.npu(), zeros.int().npu(), 1, dtype)
    want = torch.quantize_per_channel(x, scales, zeros, 1, dtype)
    assert torch.equal(got.int_repr().cpu(), want.int_repr())


@pytest.mark.parametrize(("dtype", "peak"), [(torch.int8, 127), (torch.quint4x2, 7)])
def test_dynamic_quant(dtype, peak):
    x, smooth = normal(2, 3, 32, dtype=torch.bfloat16), normal(32, dtype=torch.bfloat16)
    got, scale = torch_npu.npu_dynamic_quant(x.npu(), smooth_scales=smooth.npu(), dst_type=dtype)
    values = x.float() * smooth.float()
    want = values.abs().amax(-1) / peak
    assert_close(scale.cpu(), want)
    assert_rounds(got if peak == 127 else unpacked(got), values / want[..., None])


@only_950
@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_eight_bit_floats_multiply(dtype):
    x, weight = normal(6, 64, dtype=torch.float16), normal(64, 32).to(dtype)
    got, scale = torch_npu.npu_dynamic_quant(x.npu(), dst_type=dtype)
    want = (x.float() / scale.cpu()[:, None]).to(dtype)
    assert torch.equal(got.cpu().view(torch.uint8), want.view(torch.uint8))
    ones = torch.ones(32).npu()
    out = torch_npu.npu_quant_matmul(
        got, weight.npu(), ones, pertoken_scale=scale, output_dtype=torch.float32
    )
    assert_close(
        out.cpu(), want.float() @ weight.float() * scale.cpu()[:, None], atol=1e-4, rtol=1e-5
    )


def test_quantize_and_back():
    x, scale, offset = normal(4, 16), normal(16).abs() + 20, codes(16, limit=9).float()
    got = torch_npu.npu_quantize(x.npu(), scale.npu(), offset.npu(), torch.qint8, -1, False)
    assert_rounds(got, x * scale + offset)
    back = torch_npu.npu_anti_quant(got, (1 / scale).npu(), offset=-offset.npu())
    assert_close(back.cpu(), ((got.cpu() - offset) / scale).half())


@pytest.mark.parametrize("layout", ["ND", "transposed", "NZ", "transposed NZ"])
def test_w8a8(layout):
    x, weight = normal(5, 96, dtype=torch.bfloat16), codes(96, 40)
    scale, bias = normal(40).abs() / 100, normal(40, dtype=torch.bfloat16)
    stored = (weight.t().contiguous() if "transposed" in layout else weight).npu()
    stored = torch_npu.npu_format_cast(stored, NZ) if "NZ" in layout else stored
    rows, by_token = torch_npu.npu_dynamic_quant(x.npu())
    got = torch_npu.npu_quant_matmul(
        rows,
        stored.t() if "transposed" in layout else stored,
        scale.npu(),
        pertoken_scale=by_token,
        bias=bias.npu(),
        output_dtype=torch.bfloat16,
    )
    want = (rows.cpu().int() @ weight.int()) * scale * by_token.cpu()[:, None] + bias
    assert_close(got.cpu(), want.bfloat16())


def test_a_static_product_cuts_its_scale_to_19_bits():
    x, weight = torch.full((1, 2), 64, dtype=torch.int8), torch.full((2, 2), 8, dtype=torch.int8)
    scale = torch.tensor([1 + 2**-10, 1 + 2**-10 - 2**-20])
    got = torch_npu.npu_quant_matmul(x.npu(), weight.npu(), scale.npu(), output_dtype=torch.float16)
    assert got.cpu().tolist() == [[1025, 1024]]


@pytest.mark.parametrize("layout", ["int8", "int4", "int4 in NZ"])
def test_weight_only_product(layout):
    x, weight = normal(5, 128, dtype=torch.float16), codes(128, 64, limit=8)
    scale, offset = normal(2, 64, dtype=torch.float16), codes(2, 64, limit=3).half()
    stored = weight.npu() if layout == "int8" else weight.int().npu()
    if "NZ" in layout:
        stored = torch_npu.npu_format_cast(stored, NZ)
    if layout != "int8":
        stored = torch_npu.npu_convert_weight_to_int4pack(stored)
    got = torch_npu.npu_weight_quant_batchmatmul(
        x.npu(), stored, scale.npu(), offset.npu(), antiquant_group_size=64
    )
    wide = (weight + offset.repeat_interleave(64, 0)) * scale.repeat_interleave(64, 0)
    assert_close(got.cpu(), (x.float() @ wide.float()).half())


def test_the_chips_limits_are_named():
    x, weight = codes(2, 3, 32).npu(), codes(32, 8).npu()
    with pytest.raises(RuntimeError, match=r"x1Scale is \(6,\); it must be \(3,\)"):
        torch_npu.npu_quant_matmul(
            x,
            weight,
            torch.ones(8).npu(),
            pertoken_scale=torch.ones(6).npu(),
            output_dtype=torch.float16,
        )


def rms_norm(x, gamma):
    return torch.nn.functional.rms_norm(x.float(), gamma.shape, gamma.float(), 1e-6)


def test_the_norms_that_quantise():
    x1, x2 = codes(4, 32, limit=9).bfloat16(), codes(32, 4, limit=9).t().bfloat16()
    gamma, scale = normal(32, dtype=torch.bfloat16), torch.full((32,), 2**-5, dtype=torch.bfloat16)
    want, on_npu = rms_norm(x1 + x2, gamma), (x1.npu(), x2.npu(), gamma.npu())
    got, _, total = torch_npu.npu_add_rms_norm_quant(*on_npu, scale.npu(), scale.npu() * 64)
    assert torch.equal(total.cpu(), x1 + x2)
    assert_rounds(got, (want * 32 + 2).clamp(-128, 127))
    got, _, _, by_token, _ = torch_npu.npu_add_rms_norm_dynamic_quant(*on_npu)
    assert_close(by_token.cpu(), want.abs().amax(-1) / 127)
    assert_rounds(got, want / by_token.cpu()[:, None])
    offset = torch.tensor([2], dtype=torch.int8).npu()
    got = torch_npu.npu_rms_norm_quant(total, on_npu[2], on_npu[2], scale[:1].npu(), offset)
    assert_rounds(got, ((want + gamma) * 32 + 2).clamp(-128, 127))


@only_950
def test_the_norms_that_quantise_to_mx():
    x, gamma = codes(4, 64, limit=9).bfloat16(), normal(64, dtype=torch.bfloat16)
    to = {"dst_type": torch.float8_e4m3fn}
    want = torch_npu.npu_dynamic_mx_quant(rms_norm(2 * x, gamma).bfloat16().npu(), **to)
    x, gamma = x.npu(), gamma.npu()
    alone = torch_npu.npu_rms_norm_dynamic_mx_quant(2 * x, gamma, **to)[:2]
    summed = torch_npu.npu_add_rms_norm_dynamic_mx_quant(x, x, gamma, **to)[::2]
    for got, wanted in zip((*alone, *summed), (*want, *want), strict=True):
        assert torch.equal(got.view(torch.uint8).cpu(), wanted.view(torch.uint8).cpu())


def test_the_swiglus_that_quantise():
    x, counts = codes(6, 128, dtype=torch.int32), torch.tensor([2, 4])
    by_column, by_token = normal(2, 128) / 50, normal(6)
    rows = x * by_column.repeat_interleave(counts, 0) * by_token[:, None]
    want = torch.nn.functional.silu(rows[:, :64]) * rows[:, 64:]
    got, scale = torch_npu.npu_dequant_swiglu_quant(
        x.npu(),
        weight_scale=by_column.npu(),
        activation_scale=by_token.npu(),
        group_index=counts.npu(),
        activate_left=True,
        quant_mode=1,
    )
    assert_close(scale.cpu(), want.abs().amax(-1) / 127)
    assert_rounds(got, want / scale.cpu()[:, None])
    ones = torch.ones(1, 64).npu()
    got, factor = torch_npu.npu_swiglu_quant(
        rows.npu(), smooth_scales=ones, activate_left=True, quant_mode=1
    )
    assert_close(factor.cpu(), 127 / want.abs().amax(-1))
    assert_rounds(got, want * factor.cpu()[:, None])


@only_950
@pytest.mark.parametrize(("name", "error"), [("float8_e4m3fn", 0.06), ("float4_e2m1fn_x2", 0.2)])
def test_an_mx_product_is_near_the_plain_one(name, error):
    x, weight = normal(8, 128, dtype=torch.bfloat16), normal(32, 128, dtype=torch.bfloat16)
    dtype = getattr(torch_npu if "float4" in name else torch, name)
    (left, by_row), (right, by_column) = (
        torch_npu.npu_dynamic_mx_quant(each.npu(), dst_type=dtype) for each in (x, weight)
    )
    packed = {"x1_dtype": dtype, "x2_dtype": dtype} if "float4" in name else {}
    powers = torch_npu.float8_e8m0fnu
    got = torch_npu.npu_quant_matmul(
        left,
        right.t(),
        by_column.transpose(0, 1),
        pertoken_scale=by_row,
        scale_dtype=powers,
        pertoken_scale_dtype=powers,
        group_sizes=[1, 1, 32],
        output_dtype=torch.float32,
        **packed,
    )
    want = x.float() @ weight.float().t()
    assert (got.cpu() - want).norm() < error * want.norm()


def test_fake_quantisation():
    x, scales, zeros = (
        normal(4, 3, 5),
        torch.tensor([0.5, 0.0625, 0.25]),
        torch.tensor([0, 3, -2]).int(),
    )
    got = torch.fake_quantize_per_channel_affine(x.npu(), scales.npu(), zeros.npu(), 1, -8, 7)
    assert torch.equal(
        got.cpu(), torch.fake_quantize_per_channel_affine(x, scales, zeros, 1, -8, 7)
    )
    got = torch.fake_quantize_per_tensor_affine(x.npu(), scales[1:2].npu(), zeros[1:2].npu(), -8, 7)
    assert torch.equal(got.cpu(), torch.fake_quantize_per_tensor_affine(x, 0.0625, 3, -8, 7))


def test_a_quantised_cache_takes_a_token():
    cache, rows = codes(2, 5, 32), normal(2, 1, 32, dtype=torch.bfloat16)
    scales, starts = torch.full((1, 1, 32), 2**-5).bfloat16(), torch.tensor([4, 1]).int()
    got = torch_npu.npu_quant_scatter(
        cache.npu(), starts.npu(), rows.npu(), scales.npu(), None, -2, -1, "update"
    )
    cache[[0, 1], starts] = (rows[:, 0].float() * 32).round().clamp(-128, 127).char()
    assert torch.equal(got.cpu(), cache)


def test_a_rotation_before_int4():
    x, left, right = (codes(*shape, limit=3).half() for shape in ((3, 4, 16), (4, 4), (16, 16)))
    got, scale = torch_npu.npu_kronecker_quant(x.npu(), left.npu(), right.npu())
    want = left.float() @ x.float() @ right.float()
    assert_close(scale.cpu(), want.abs().amax((1, 2)) / 7)
    assert_rounds(unpacked(got), want / scale.cpu()[:, None, None])


def test_a_product_with_gelu():
    x, weight, by_token, by_column = codes(5, 64), codes(64, 8), normal(5) / 99, normal(8) / 99
    got = torch_npu.npu_quant_matmul_gelu(x.npu(), weight.npu(), by_token.npu(), by_column.npu())
    want = torch.nn.functional.gelu((x.int() @ weight.int()) * by_column * by_token[:, None])
    assert_close(got.cpu(), want.half())
