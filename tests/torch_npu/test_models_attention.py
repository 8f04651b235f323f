"""Attention through torch_npu gives the CPU's outputs and gradients, however it is asked for."""

import copy

import pytest
import torch
import torch_npu
from support import models
from torch import nn
from torch.nn import functional as F


def mask_of(*shape):
    mask = torch.rand(shape, generator=torch.Generator().manual_seed(2)) < 0.6
    mask[..., 0] = True
    return mask


CALLS = {
    "plain": {},
    "causal": {"is_causal": True},
    "scale": {"scale": 0.7},
    "mask for all": {"attn_mask": mask_of(5, 7)},
    "mask for each head": {"attn_mask": mask_of(2, 4, 5, 7)},
    "padded keys": {"attn_mask": mask_of(2, 1, 1, 7)},
    "a row that sees nothing": {"attn_mask": mask_of(5, 7) & (torch.arange(5) != 2)[:, None]},
    "added bias": {"attn_mask": torch.linspace(-2, 2, 35).reshape(5, 7)},
    "shared keys": {"enable_gqa": True, "is_causal": True},
}


def attend(options, device, dtype):
    torch.manual_seed(0)
    key_heads = 2 if options.get("enable_gqa") else 4
    shapes = [(2, 5, 4, 8), (2, 7, key_heads, 8), (2, 7, key_heads, 8), (2, 5, 4, 8)]
    # Transposed, as projections deliver them; and rounded, so that both sides get equal inputs.
    *inputs, incoming = (
        torch.randn(each).bfloat16().to(device, dtype).transpose(1, 2) for each in shapes
    )
    inputs = [each.requires_grad_() for each in inputs]
    if (mask := options.get("attn_mask")) is not None:
        options = {
            **options,
            "attn_mask": mask.to(device, dtype if mask.is_floating_point() else None),
        }
    out = F.scaled_dot_product_attention(*inputs, **options)
    return [each.float() for each in (out.detach(), *torch.autograd.grad(out, inputs, incoming))]


@pytest.mark.parametrize(
    ("dtype", "tolerance"),
    [(torch.float32, 1e-5), (torch.float16, 4e-3), (torch.bfloat16, 3e-2)],
    ids=str,
)
@pytest.mark.parametrize("options", CALLS.values(), ids=CALLS)
def test_scaled_dot_product_attention(options, dtype, tolerance):
    assert (
        models.largest_gap(attend(options, "npu", dtype), attend(options, "cpu", torch.float32))
        < tolerance
    )


@pytest.mark.parametrize("layout", ["BSH", "SBH", "BSND"])
def test_fusion_attention_in_other_layouts(layout):
    torch.manual_seed(0)
    heads_first = torch.randn(3, 2, 4, 6, 8)

    def arranged(x):
        x = x.permute(2, 0, 1, 3) if layout == "SBH" else x.transpose(1, 2)
        return x.flatten(2) if "H" in layout else x

    inputs = [arranged(each).to("npu") for each in heads_first]
    out = torch_npu.npu_fusion_attention(*inputs, 4, layout, scale=0.5)[0]
    assert (
        models.largest_gap(
            [out], [arranged(F.scaled_dot_product_attention(*heads_first, scale=0.5))]
        )
        < 1e-5
    )


def test_pytorchs_own_transformer_has_the_cpus_gradients():
    torch.manual_seed(0)
    model = nn.Transformer(16, 2, 1, 1, 32, dropout=0.0, activation=F.silu, batch_first=True)
    source, target, incoming = torch.randn(3, 2, 6, 16)

    def gradients(device):
        net = copy.deepcopy(model).to(device)
        padding = torch.arange(6) >= torch.tensor([[6], [4]])
        causal = nn.Transformer.generate_square_subsequent_mask(6, device=device)
        out = net(
            source.to(device),
            target.to(device),
            tgt_mask=causal,
            src_key_padding_mask=padding.to(device),
        )
        return torch.autograd.grad(out, list(net.parameters()), incoming.to(device))

    assert models.largest_gap(gradients("npu"), gradients("cpu")) < 1e-4


def test_fused_rms_norm_has_the_cpus_gradients():
    torch.manual_seed(0)
    x, incoming, gamma = torch.randn(2, 3, 8), torch.randn(2, 3, 8), torch.randn(8)

    def results(norm, device):
        inputs = [each.to(device, copy=True).requires_grad_() for each in (x, gamma)]
        out = norm(*inputs)
        return [out.detach(), *torch.autograd.grad(out, inputs, incoming.to(device))]

    found = results(lambda x, gamma: torch_npu.npu_rms_norm(x, gamma, 1e-5)[0], "npu")
    assert (
        models.largest_gap(found, results(lambda x, gamma: F.rms_norm(x, [8], gamma, 1e-5), "cpu"))
        < 1e-5
    )
