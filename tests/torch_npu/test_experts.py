"""A mixture of experts with torch_npu's fused operators, against plain PyTorch on the CPU."""

import copy

import pytest
import torch
import torch_npu
from torch import nn
from torch.nn import functional as F

TOKENS, WIDTH, HIDDEN, EXPERTS, K = 24, 32, 64, 6, 2


def grouped(x, weight, ends, group_type=0, **options):
    options = {"group_list": ends, "split_item": 2, "group_type": group_type, **options}
    return torch_npu.npu_grouped_matmul([x], [weight], **options)[0]


class GroupedProduct(torch.autograd.Function):
    """torch_npu leaves this gradient to the training frameworks, which write it so."""

    @staticmethod
    def forward(ctx, x, weight, ends):
        ctx.save_for_backward(x, weight, ends)
        return grouped(x, weight, ends)

    @staticmethod
    def backward(ctx, grad):
        x, weight, ends = ctx.saved_tensors
        return grouped(grad, weight.transpose(1, 2), ends), grouped(x.t(), grad, ends, 2), None


class Mixture(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(WIDTH, EXPERTS, bias=False)
        self.up = nn.Parameter(torch.randn(EXPERTS, WIDTH, HIDDEN) / WIDTH**0.5)
        self.down = nn.Parameter(torch.randn(EXPERTS, HIDDEN, WIDTH) / HIDDEN**0.5)

    def forward(self, x):
        return self.fused(x) if x.is_npu else self.plain(x)

    def plain(self, x):
        scores, chosen = self.gate(x).sigmoid().topk(K)
        return self.mixed(x, scores / scores.sum(1, keepdim=True), chosen)

    def mixed(self, x, weights, chosen):
        hidden = F.silu(torch.einsum("tw,tkwh->tkh", x, self.up[chosen]))
        return x + torch.einsum("tk,tkh,tkhw->tw", weights, hidden, self.down[chosen])

    def fused(self, x):
        weights, chosen, _ = torch_npu.npu_moe_gating_top_k(
            self.gate(x), K, norm_type=1, out_flag=True
        )
        rows, places = torch_npu.npu_moe_token_permute(x, chosen)
        ends = torch_npu.npu_moe_compute_expert_tokens(chosen.flatten().sort().values, EXPERTS)
        return x + torch_npu.npu_moe_token_unpermute(
            self.experts(rows, ends.long()), places, weights
        )

    def experts(self, rows, ends):
        hidden = F.silu(GroupedProduct.apply(rows, self.up, ends))
        return GroupedProduct.apply(hidden, self.down, ends)


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(TOKENS, WIDTH)


def trained(model, x, target):
    optimizer, losses = torch.optim.SGD(model.parameters(), 0.5), []
    for _ in range(5):
        optimizer.zero_grad()
        loss = F.mse_loss(model(x), target)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def test_two_layers_train_as_on_the_cpu(x):
    on_cpu, target = nn.Sequential(Mixture(), Mixture()), x.flip(1)
    on_npu = copy.deepcopy(on_cpu).npu()
    losses = trained(on_npu, x.npu(), target.npu())
    assert losses == pytest.approx(trained(on_cpu, x, target), rel=1e-4)
    assert losses[-1] < 0.8 * losses[0]
    torch.testing.assert_close(on_npu.state_dict(), on_cpu.state_dict(), check_device=False)


def by_first_version(model, x, logits):
    weights, chosen, numbers = torch_npu.npu_moe_gating_top_k_softmax(logits, k=K)
    rows, places, experts = torch_npu.npu_moe_init_routing(x, numbers, chosen, TOKENS)
    rows = model.experts(rows, torch_npu.npu_moe_compute_expert_tokens(experts, EXPERTS).long())
    return torch_npu.npu_moe_finalize_routing(rows, x, None, None, weights, places, chosen)


def by_second_version(model, x, logits):
    weights, chosen, _ = torch_npu.npu_moe_gating_top_k_softmax_v2(logits, k=K)
    rows, places, ends, _ = torch_npu.npu_moe_init_routing_v2(
        x, chosen, expert_num=EXPERTS, expert_tokens_num_flag=True
    )
    return torch_npu.npu_moe_finalize_routing(
        model.experts(rows, ends), x, None, None, weights, places, None, 2
    )


def by_two_cards(model, x, logits):
    """As vllm-ascend does it: each card serves half of the experts, and the others weigh 0."""
    weights, chosen, _ = torch_npu.npu_moe_gating_top_k(logits, K)
    total, counting = x, {"expert_tokens_num_flag": True, "expert_tokens_num_type": 1}
    for first, end in ((0, 3), (3, 6)):
        rows, places, sizes, _ = torch_npu.npu_moe_init_routing_v2(
            x, chosen, expert_num=EXPERTS, active_expert_range=[first, end], **counting
        )
        hidden = F.silu(grouped(rows, model.up[first:end], sizes, group_list_type=1))
        rows = grouped(hidden, model.down[first:end], sizes, group_list_type=1)
        own = weights * ((chosen >= first) & (chosen < end))
        total = total + torch_npu.npu_moe_token_unpermute(rows, places.abs(), own)
    return total


@pytest.mark.parametrize("serve", [by_first_version, by_second_version, by_two_cards])
@torch.no_grad()
def test_serving_in_bfloat16(x, serve):
    model, x = Mixture().bfloat16(), x.bfloat16()
    logits = model.gate(x)
    got = serve(copy.deepcopy(model).npu(), x.npu(), logits.npu())
    weights, chosen = logits.float().softmax(1).sort(descending=True, stable=True)
    want = model.float().mixed(x.float(), weights[:, :K], chosen[:, :K])
    torch.testing.assert_close(got.float().cpu(), want, rtol=0.02, atol=0.02)


def test_int8_experts_in_nz(x):
    torch.npu.config.allow_internal_format = True
    try:
        weight = torch.randint(-127, 128, (EXPERTS, WIDTH, HIDDEN), dtype=torch.int8)
        tiled = torch_npu.npu_format_cast(weight.npu(), 29)
    finally:
        torch.npu.config.allow_internal_format = False
    scale, chosen = (
        (torch.rand(EXPERTS, HIDDEN) / 700).bfloat16(),
        torch.randint(EXPERTS, (TOKENS, 1)),
    )
    rows, places, ends, row_scale = torch_npu.npu_moe_init_routing_v2(
        x.npu(), chosen.int().npu(), expert_num=EXPERTS, expert_tokens_num_flag=True, quant_mode=1
    )
    scales = {
        "scale": [scale.npu()],
        "per_token_scale": [row_scale],
        "output_dtype": torch.bfloat16,
    }
    got = torch_npu.npu_moe_token_unpermute(grouped(rows, tiled, ends, **scales), places)
    want = torch.einsum("tw,twh->th", x, (weight * scale[:, None].float())[chosen[:, 0]])
    torch.testing.assert_close(got.float().cpu(), want, rtol=0.02, atol=0.02)


def test_sizes_that_are_given_as_ends_are_an_error(x):
    grouped(x.npu(), torch.ones(2, WIDTH, 4).npu(), torch.tensor([20, 4]).npu())
    with pytest.raises(RuntimeError, match=r"holds ends \(groupListType 0\)"):
        torch.npu.synchronize()
