"""watched_jobs.py FOLDER: runs each model in full and as a preflight, with a journal for each run.

The runs are forked, so that torch is imported once. Each model has tensors on both sides of the
size up to which a preflight computes.
"""

import gc
import os
import sys
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional as F


def train(model, batch, loss=lambda out: out.float().square().mean(), optimizer=torch.optim.AdamW):
    optimizer = optimizer(model.npu().parameters(), lr=1e-3)
    for _ in range(2):
        value = loss(model(batch.npu()))
        value.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        assert torch.isfinite(value).item()


def perceptron():
    model = nn.Sequential(nn.Linear(600, 600), nn.GELU(), nn.Dropout(), nn.Linear(600, 10))
    train(model, torch.randn(8, 600), lambda out: F.cross_entropy(out, torch.arange(8).npu()))


def convolutions():
    layers = nn.Conv2d(3, 20, 3), nn.BatchNorm2d(20), nn.ReLU(), nn.MaxPool2d(4)
    model = nn.Sequential(*layers, nn.Conv2d(20, 4, 3), nn.AdaptiveAvgPool2d(1))
    train(model, torch.randn(4, 3, 64, 64), optimizer=torch.optim.SGD)


def encoder():
    layer = nn.TransformerEncoderLayer(64, 2, 5000, batch_first=True, dtype=torch.bfloat16)
    train(layer, torch.randn(2, 64, 64, dtype=torch.bfloat16))


def recurrent():
    train(
        nn.Sequential(nn.Embedding(9000, 32), nn.GRU(32, 16)),
        torch.randint(9000, (5, 3)),
        lambda out: out[0].sum(),
    )


@torch.no_grad()
def decoder():
    """Lengths on the device decide its shapes and how long it runs."""
    table = nn.Embedding(9000, 32).npu()
    tokens, lengths = torch.randint(9000, (3, 9)).npu(), torch.tensor([2, 5, 3]).npu()
    while (lengths < 7).any():
        mask = torch.arange(9).npu() < lengths[:, None]
        x = table(tokens[mask])[None, None]
        best = (F.scaled_dot_product_attention(x, x, x, is_causal=True) @ table.weight.T).argmax(-1)
        tokens[0, best.numel() % 9] = best.flatten()[-1].item()
        lengths = (lengths + 2).clamp(max=8)


MODELS = perceptron, convolutions, encoder, recurrent, decoder

if __name__ == "__main__":
    torch.optim.SGD([nn.Parameter()])  # which imports much
    gc.freeze()
    for model in MODELS:
        for mode in ("full", "preflight"):
            folder = Path(sys.argv[1], model.__name__, mode)
            folder.mkdir(parents=True)
            if not (child := os.fork()):
                os.environ["ACLNN_PY_JOURNAL"] = str(folder)
                os.environ.update({"ACLNN_PY_PREFLIGHT": "1"} if mode == "preflight" else {})
                model()
                os._exit(0)
            assert not os.waitpid(child, 0)[1], folder
