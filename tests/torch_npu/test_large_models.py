"""Models written as Ascend's users write them, against plain PyTorch on the CPU."""

import copy
import itertools
import runpy

import pytest
import torch
import torch_npu
from support import models
from support.emulate import ROOT

transformers = pytest.importorskip("transformers")

pytestmark = pytest.mark.usefixtures("full_precision")

VOCABULARY, LENGTHS = 97, [9, 3, 14]


def qwen3(attention="eager"):
    torch.manual_seed(0)
    config = transformers.Qwen3Config(
        vocab_size=VOCABULARY,
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=64,
        initializer_range=0.1,
        pad_token_id=0,
        attn_implementation=attention,
    )
    # Rounded, so that both sides start from the same weights.
    model = transformers.Qwen3ForCausalLM(config)
    for parameter in model.parameters():
        parameter.data = parameter.data.bfloat16().float()
    return model


def documents():
    tokens = torch.randint(
        1, VOCABULARY, (sum(LENGTHS),), generator=torch.Generator().manual_seed(1)
    )
    return tokens.split(LENGTHS)


def plain_loss(model):
    """The documents one by one, through transformers' own layers."""
    logits = torch.cat([model(each[None]).logits[0, :-1] for each in documents()])
    return torch.nn.functional.cross_entropy(logits, torch.cat([each[1:] for each in documents()]))


def fused_loss(model):
    """The same weights on the documents packed end to end, with fused operators."""
    body, ends = model.model, list(itertools.accumulate(LENGTHS))
    mask = torch.ones(2048, 2048, dtype=torch.bool).triu(1).npu()
    x = body.embed_tokens(torch.cat(documents()).npu())
    positions = torch.cat([torch.arange(length) for length in LENGTHS]).npu()
    cos, sin = (each[:, :, None] for each in body.rotary_emb(x, positions[None]))

    def normed(values, norm):
        return torch_npu.npu_rms_norm(values, norm.weight, norm.variance_epsilon)[0]

    for layer in body.layers:
        attention, mlp, h = layer.self_attn, layer.mlp, normed(x, layer.input_layernorm)
        q, k, v = (
            each(h).view(len(h), -1, 64)
            for each in (attention.q_proj, attention.k_proj, attention.v_proj)
        )
        q, k = (
            torch_npu.npu_rotary_mul(normed(each, norm)[None], cos, sin)[0]
            for each, norm in ((q, attention.q_norm), (k, attention.k_norm))
        )
        packed = {
            "actual_seq_qlen": ends,
            "actual_seq_kvlen": ends,
            "atten_mask": mask,
            "sparse_mode": 3,
        }
        h = torch_npu.npu_fusion_attention(q, k, v, 4, "TND", scale=attention.scaling, **packed)[0]
        x = x + attention.o_proj(h.flatten(1))
        h = normed(x, layer.post_attention_layernorm)
        x = x + mlp.down_proj(
            torch_npu.npu_swiglu(torch.cat([mlp.gate_proj(h), mlp.up_proj(h)], dim=1))
        )
    labels = torch.cat([torch.cat([each[1:], torch.tensor([-100])]) for each in documents()])
    return torch_npu.npu_cross_entropy_loss(model.lm_head(normed(x, body.norm)), labels.npu())[0][0]


def gradients(model, loss):
    return [each.float() for each in torch.autograd.grad(loss, list(model.parameters()))]


def test_a_qwen3_decoder_trains_on_packed_sequences_in_bfloat16(record_property):
    on_cpu = qwen3()
    on_npu = copy.deepcopy(on_cpu).to("npu", torch.bfloat16)
    pairs = zip(
        gradients(on_npu, fused_loss(on_npu)), gradients(on_cpu, plain_loss(on_cpu)), strict=True
    )
    worst = max(
        ((found.cpu() - expected).norm() / expected.norm()).item() for found, expected in pairs
    )
    record_property("gradients", worst)
    assert worst < 0.05

    found, expected = (
        models.train(model, torch.optim.AdamW(model.parameters(), 3e-3), loss_of, 5)
        for model, loss_of in ((on_npu, fused_loss), (on_cpu, plain_loss))
    )
    record_property("losses", f"{found} against {expected}")
    assert found == pytest.approx(expected, rel=0.03)
    assert found[-1] < found[0] / 2


@pytest.mark.parametrize("side", ["left", "right"])
def test_transformers_runs_a_padded_batch_with_flash_attention_2(side, monkeypatch):
    from transformers.integrations import npu_flash_attention

    layouts, fused = [], npu_flash_attention.npu_fusion_attention
    monkeypatch.setattr(
        npu_flash_attention,
        "npu_fusion_attention",
        lambda *a, **k: layouts.append(k.get("input_layout")) or fused(*a, **k),
    )
    on_cpu, on_npu = qwen3(), qwen3("flash_attention_2").to("npu", torch.bfloat16)
    tokens = torch.nn.utils.rnn.pad_sequence(documents(), batch_first=True, padding_side=side)
    real = tokens != 0
    found = on_npu(tokens.npu(), attention_mask=real.long().npu()).logits[real.npu()].float()
    expected = on_cpu(tokens, attention_mask=real.long()).logits[real]
    assert layouts == ["TND"] * 2
    assert models.largest_gap([found], [expected]) < 0.03
    pairs = (on_npu, found.square().mean()), (on_cpu, expected.square().mean())
    assert models.largest_gap(*(gradients(*pair) for pair in pairs)) < 0.03


def test_a_diffusers_unet_takes_a_step(record_property, monkeypatch):
    diffusers = pytest.importorskip("diffusers")
    torch.manual_seed(0)
    on_cpu = diffusers.UNet2DConditionModel(
        sample_size=8,
        block_out_channels=(16, 32),
        layers_per_block=1,
        norm_num_groups=4,
        cross_attention_dim=16,
        attention_head_dim=2,
        down_block_types=("CrossAttnDownBlock2D", "DownBlock2D"),
        up_block_types=("UpBlock2D", "CrossAttnUpBlock2D"),
    )
    inputs = torch.randn(2, 4, 8, 8), torch.tensor([10, 700]), torch.randn(2, 5, 16)
    scheduler = diffusers.DDIMScheduler(clip_sample=False)
    scheduler.set_timesteps(10)

    def step(model, device):
        latents, times, text = (each.to(device) for each in inputs)
        noise = model(latents, times, text).sample
        return [scheduler.step(noise, 700, latents).prev_sample.detach()], gradients(
            model, noise.square().mean()
        )

    found = step(copy.deepcopy(on_cpu).npu(), "npu")
    # With torch_npu installed, diffusers would call npu_geglu on the CPU too.
    monkeypatch.setattr(diffusers.models.activations, "is_torch_npu_available", lambda: False)
    expected = step(on_cpu, "cpu")
    gaps = [models.largest_gap(*pair) for pair in zip(found, expected, strict=True)]
    record_property("latents and gradients", gaps)
    assert max(gaps) < 1e-3


def test_smollm2_decodes_through_a_paged_cache_under_graph_replay(capsys):
    name = "HuggingFaceTB/SmolLM2-135M"
    try:
        transformers.AutoConfig.from_pretrained(name)
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")
    example = runpy.run_path(str(ROOT / "examples/torch_npu_decode.py"))
    example["main"](["--tokens", "3"])
    printed = capsys.readouterr().out
    assert "these are the CPU's greedy tokens" in printed
    assert "W8A8" in printed
