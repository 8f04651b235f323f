"""Tiny calls, training steps and decoding through torch_npu, against the same on the CPU."""

import copy
import functools
import sys
from pathlib import Path

import torch
import transformers
from measure import Row, emit, race
from torch import nn

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.models import resnet18

FEW_ELEMENTS = {
    "add": torch.add,
    "mul by a number": lambda a, b: a * 2,
    "relu": lambda a, b: a.relu(),
    "cast": lambda a, b: a.half(),
    "cat": lambda a, b: torch.cat([a, b]),
    "sum": lambda a, b: a.sum(),
    "softmax": lambda a, b: a.softmax(-1),
    "matmul": torch.matmul,
}
MANY_ELEMENTS = {
    "add": torch.add,
    "mul": torch.mul,
    "div": torch.div,
    "mul by a number": lambda a, b: a * 1.5,
    "add with a broadcast row": lambda a, b: a + b[0],
}
# The shapes of SmolLM2-135M. Random weights take as long as its own.
SMOLLM2 = transformers.LlamaConfig(
    vocab_size=49152,
    hidden_size=576,
    intermediate_size=1536,
    num_hidden_layers=30,
    num_attention_heads=9,
    num_key_value_heads=3,
    tie_word_embeddings=True,
)
CONTEXT = 32


def applying(function, shape, dtype, device):
    return functools.partial(function, *(torch.randn(shape).to(dtype).to(device) for _ in "ab"))


def training(model, optimizer_class, inputs, labels, device):
    model, inputs, labels = copy.deepcopy(model).to(device), inputs.to(device), labels.to(device)
    optimizer = optimizer_class(model.parameters(), lr=0.001)

    def step():
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(inputs).flatten(0, -2), labels.flatten())
        loss.backward()
        optimizer.step()
        return loss.item()

    return step


def resnet(device):
    data = torch.randn(8, 3, 64, 64), torch.arange(8)
    return training(resnet18(), functools.partial(torch.optim.SGD, momentum=0.9), *data, device)


def tiny_transformer(device):
    layer = nn.TransformerEncoderLayer(64, 4, 256, dropout=0, batch_first=True)
    model = nn.Sequential(nn.Embedding(256, 64), layer, copy.deepcopy(layer), nn.Linear(64, 256))
    return training(model, torch.optim.AdamW, *torch.randint(256, (2, 4, 32)), device)


@functools.cache
def smollm2():
    return transformers.LlamaForCausalLM(SMOLLM2).eval().requires_grad_(False)


def decoding(dtype, device):
    model, prompt = copy.deepcopy(smollm2()).to(dtype).to(device), torch.arange(CONTEXT)[None]
    cache, token = model(prompt.to(device)).past_key_values, prompt[:, :1].to(device)

    def step():
        chosen = model(token, past_key_values=cache).logits.argmax().item()
        cache.crop(-1)
        return chosen

    return step


def rows():
    """Group, name, target, and a function that makes the work for a device."""
    for name, function in FEW_ELEMENTS.items():
        make = functools.partial(applying, function, (4, 4), torch.float32)
        yield "An operator on 16 elements / PyTorch", name, 20, make
    for name, function in MANY_ELEMENTS.items():
        make = functools.partial(applying, function, (2048, 2048), torch.float16)
        yield "Float16 arithmetic, 4M elements / PyTorch", name, 3, make
    yield "Training step / PyTorch", "Transformer of width 64, AdamW", 5, tiny_transformer
    yield "Training step / PyTorch", "ResNet-18, batch 8, 64x64, SGD", 1.5, resnet
    for name in ("float32", "float16", "bfloat16"):
        make = functools.partial(decoding, getattr(torch, name))
        yield "One token of SmolLM2-135M / PyTorch", name, 2, make


if __name__ == "__main__":
    for group, name, limit, make in rows():
        if all(word.lower() in f"{group} {name}".lower() for word in sys.argv[1:]):
            torch.manual_seed(0)
            emit(Row(group, name, *race(make("npu"), make("cpu")), limit=limit))
