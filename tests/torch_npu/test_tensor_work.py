"""Everyday reductions, indexing, shapes and sorting through torch_npu, against the CPU."""

import pytest
import torch
from torch.nn import functional as F

INTEGERS = torch.tensor([[3, 0, 3, 1], [1, 1, 2, 0], [0, 2, 2, 3]])


def assigned(x, where, value):
    x = x.clone()
    x[where] = value
    return x


def nucleus(x, i):
    """Top-p filtering, as text generation does it."""
    ordered, order = x.sort(descending=True)
    dropped = ordered.softmax(-1).cumsum(-1) > 0.8
    return x.masked_fill(dropped.scatter(1, order, dropped), -1.0)


# Each takes a (3, 4) float tensor and INTEGERS. Gradients are compared where there are any.
WORK = {
    "sum": lambda x, i: x.sum(0) + x.sum(),
    "count": lambda x, i: (x > 0).sum(1) + i.sum(),
    "mean": lambda x, i: x.t().mean(-1, keepdim=True),
    "prod": lambda x, i: x.prod(1),
    "max": lambda x, i: x.max(1).values + x.min() + x.amax(1),
    "argmax": lambda x, i: x.argmax(0) + x.argmin() + i.max(0).values,
    "truth": lambda x, i: (i > 0).all(1) | (x > 1).any(),
    "variance": lambda x, i: x.var(1) + x.std(1, correction=0),
    "norm": lambda x, i: x.norm() + torch.linalg.vector_norm(x, 1, 0),
    "logsumexp": lambda x, i: x.logsumexp(1),
    "median": lambda x, i: x.median(0).values,
    "cumsum": lambda x, i: x.cumsum(1) + (i > 0).long().cumsum(-1),
    "rows": lambda x, i: x[i[:, 1]],
    "pairs": lambda x, i: x[i[:, 1], i[:, 0]],
    "columns": lambda x, i: x[:, -i[0]],
    "mask": lambda x, i: x[x > 0],
    "no rows": lambda x, i: x[i[:, 0] > 9],
    "assign": lambda x, i: assigned(x, (slice(None), i[2, 2:]), x[:, :2] * 2),
    "assign by mask": lambda x, i: assigned(x, i == 3, x[1, :3]),
    "gather": lambda x, i: x.gather(1, i),
    "index_select": lambda x, i: x.index_select(1, i[0]),
    "scatter_add": lambda x, i: x.scatter_add(1, i, x),
    "index_add": lambda x, i: x.index_add(1, i[0], x, alpha=2),
    "masked_select": lambda x, i: x.masked_select(i[0] > 0),
    "nonzero": lambda x, i: i.nonzero(),
    "where": lambda x, i: torch.stack(torch.where(x > 0)),
    "embedding": lambda x, i: F.embedding(i, x.t(), padding_idx=1),
    "one_hot": lambda x, i: F.one_hot(i),
    "isin": lambda x, i: torch.isin(i, i[0, :2]),
    "isin many": lambda x, i: torch.isin(i, torch.arange(2, 40, device=i.device)),
    "unique": lambda x, i: torch.cat([part.flatten() for part in i.unique(True, True, True)]),
    "bincount": lambda x, i: i.flatten().bincount(),
    "cat": lambda x, i: torch.cat([x, x[:, :0], i, x.flip(0)], 1),
    "stack": lambda x, i: torch.stack([x, x.roll(1, 1)], -1),
    "repeat": lambda x, i: x.repeat(2, 1) + x.repeat_interleave(2, 0),
    "triangles": lambda x, i: x.tril(1) + x.triu(),
    "topk": lambda x, i: x.topk(2).values * x.topk(2, largest=False).indices,
    "argsort": lambda x, i: x.argsort(0) + i.sort(stable=True).indices,
    "nucleus": nucleus,
    "ranges": lambda x, i: torch.arange(4, device=x.device) + torch.linspace(0, 1, 4).to(x),
    "eye": lambda x, i: torch.eye(3, 4, device=x.device) * x,
}


def floats():
    return torch.randn(3, 4, generator=torch.Generator().manual_seed(0))


def outcome(work, device):
    x = floats().to(device).requires_grad_()
    result = work(x, INTEGERS.to(device))
    assert result.device.type == device
    if not result.requires_grad:
        return [result.cpu()]
    weights = torch.linspace(1, 2, result.numel()).reshape(result.shape)
    result.backward(weights.to(device))
    return [result.detach().cpu(), x.grad.cpu()]


@pytest.mark.parametrize("name", WORK)
def test_agrees_with_the_cpu(name, capfd):
    torch.testing.assert_close(outcome(WORK[name], "npu"), outcome(WORK[name], "cpu"))
    assert "fall back to run on the CPU" not in capfd.readouterr().err


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.int64])
def test_printing(dtype):
    x = (floats() * 10).to(dtype)
    on_cpu, on_npu = (repr(each).split("]]")[0] for each in (x, x.npu()))
    assert on_npu == on_cpu


def test_assert_close_finds_the_worst_element():
    x = floats().npu()
    torch.testing.assert_close(x, x.clone())
    with pytest.raises(AssertionError, match=r"1 / 12(?s:.*)at index \(2, 1\)"):
        torch.testing.assert_close(assigned(x, (2, 1), 9.0), x)


def test_a_token_past_the_vocabulary_is_an_error():
    F.embedding(INTEGERS.npu(), floats().npu())
    with pytest.raises(RuntimeError, match="indices holds 3, which is out of range"):
        torch.npu.synchronize()
