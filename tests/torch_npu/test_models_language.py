"""Hugging Face transformers train and generate on the emulated chip as they do on the CPU."""

import copy

import pytest
import torch
from support import models

transformers = pytest.importorskip("transformers")

pytestmark = pytest.mark.usefixtures("full_precision")

VOCABULARY = 97
SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}


def build(name, attention, dropout=0.0):
    torch.manual_seed(0)
    # Weights this large make attention far from uniform, so that a wrong mask shows.
    common = {**SIZES, **TOKENS, "attn_implementation": attention, "initializer_range": 0.1}
    if name == "gpt2":
        rates = dict.fromkeys(["resid_pdrop", "embd_pdrop", "attn_pdrop"], dropout)
        return transformers.GPT2LMHeadModel(transformers.GPT2Config(**common, **rates))
    if name == "bert":
        rates = dict.fromkeys(["hidden_dropout_prob", "attention_probs_dropout_prob"], dropout)
        return transformers.BertForMaskedLM(
            transformers.BertConfig(**common, **rates, intermediate_size=64)
        )
    config = transformers.LlamaConfig(
        **common, intermediate_size=64, num_key_value_heads=2, attention_dropout=dropout
    )
    return transformers.LlamaForCausalLM(config)


def batch_of(lengths, device):
    tokens = torch.randint(
        3, VOCABULARY, (len(lengths), max(lengths)), generator=torch.Generator().manual_seed(1)
    )
    real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    batch = {
        "input_ids": tokens * real,
        "attention_mask": real.long(),
        "labels": tokens.where(real, -100),
    }
    return {name: value.to(device) for name, value in batch.items()}


each_model = pytest.mark.parametrize("name", ["gpt2", "bert", "llama"])
each_attention = pytest.mark.parametrize("attention", ["eager", "sdpa"])


@each_model
@each_attention
@pytest.mark.parametrize("lengths", [(12, 12, 12), (12, 7, 3)], ids=["full", "padded"])
def test_loss_and_every_gradient_are_the_cpus(name, attention, lengths, record_property):
    model = build(name, attention)
    on_npu = copy.deepcopy(model).to("npu")
    expected, loss = model(**batch_of(lengths, "cpu")).loss, on_npu(**batch_of(lengths, "npu")).loss
    expected.backward()
    loss.backward()

    gap = models.largest_gap(*([each.grad for each in net.parameters()] for net in (on_npu, model)))
    record_property("loss_error", abs(loss.item() / expected.item() - 1))
    record_property("gradient_error", gap)
    assert loss.item() == pytest.approx(expected.item(), rel=1e-4)
    assert gap < 1e-3


@each_model
@each_attention
def test_loss_falls_with_adamw(name, attention):
    model, batch = build(name, attention).to("npu"), batch_of((12, 7, 3), "npu")
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
    first, second, third = models.train(model, optimizer, lambda net: net(**batch).loss, 3)
    assert first > second > third


@each_model
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_a_seed_repeats_a_pass_with_dropout_under_autocast(name, dtype):
    model, batch = build(name, "sdpa", dropout=0.1).to("npu"), batch_of((12, 7, 3), "npu")

    def gradient(seed):
        torch.manual_seed(seed)
        with torch.autocast("npu", dtype=dtype):
            loss = model(**batch).loss
        return torch.autograd.grad(loss, model.get_input_embeddings().weight)[0].cpu()

    first = gradient(1)
    assert torch.equal(gradient(1), first)
    assert not torch.equal(gradient(2), first)


@each_attention
def test_llama_generates_the_cpus_tokens_from_a_left_padded_batch(attention):
    model = build("llama", attention).eval()
    prompts = {
        key: value.flip(1) for key, value in batch_of((6, 3), "cpu").items() if key != "labels"
    }
    expected = model.generate(**prompts, max_new_tokens=6, do_sample=False)
    prompts = {key: value.to("npu") for key, value in prompts.items()}
    assert (
        model.to("npu").generate(**prompts, max_new_tokens=6, do_sample=False).tolist()
        == expected.tolist()
    )


def test_distilgpt2_generates_the_cpus_tokens():
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2")
        model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    except OSError as error:
        pytest.skip(f"the distilgpt2 weights cannot be downloaded: {error}")
    prompt = tokenizer("The old lighthouse keeper opened the door and", return_tensors="pt")
    options = {"max_new_tokens": 12, "do_sample": False, "pad_token_id": tokenizer.eos_token_id}
    expected = model.generate(**prompt, **options)
    assert model.to("npu").generate(**prompt.to("npu"), **options).tolist() == expected.tolist()
