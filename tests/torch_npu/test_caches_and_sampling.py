"""torch_npu's cache updates and token filters, against plain PyTorch on the CPU."""

import pytest
import torch
import torch_npu


def halves(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).half()


def test_a_contiguous_cache_takes_a_token_for_each_sequence():
    cache, new, lengths = halves(2, 3, 8, 4), halves(2, 3, 1, 4), torch.tensor([5, 2])
    got = torch_npu.scatter_update_(cache.npu(), lengths.npu(), new.npu(), -2)
    cache[torch.arange(2), :, lengths] = new[:, :, 0]
    assert torch.equal(got.cpu(), cache)


def test_scatter_nd_update():
    cache, new, places = halves(4, 8, 6), halves(2, 6), torch.tensor([[3, 7], [0, 1]])
    got = torch_npu.npu_scatter_nd_update_(cache.npu(), places.npu(), new.npu())
    cache[places[:, 0], places[:, 1]] = new
    assert torch.equal(got.cpu(), cache)


def test_tokens_come_back_from_a_paged_cache():
    key, value = halves(7, 2, 16), halves(7, 2, 32)
    caches = [torch.zeros(4, 4, *each.shape[1:]).half().npu() for each in (key, value)]
    slots = torch.tensor([12, 13, 14, 15, 4, 8, -1]).int().npu()
    torch_npu.npu_scatter_pa_kv_cache(key.npu(), value.npu(), *caches, slots, cache_mode="Norm")
    assert caches[0].count_nonzero() == key[:6].count_nonzero()
    tables, lengths = torch.tensor([[3, 1], [2, 0]]).int().npu(), torch.tensor([5, 1]).int().npu()
    found = [torch.empty_like(each[:6]).npu() for each in (key, value)]
    torch_npu.npu_gather_pa_kv_cache(*caches, tables, lengths, *found)
    torch.testing.assert_close(found, [key[:6], value[:6]], rtol=0, atol=0, check_device=False)


def test_a_plain_cache_in_the_default_mode_is_explained():
    def write():  # torch_npu's default is PA_NZ
        torch_npu.npu_scatter_pa_kv_cache(key, key, cache, cache, torch.arange(2).npu())
        torch.npu.synchronize()

    key, cache = halves(2, 2, 16).npu(), halves(4, 4, 2, 16).npu()
    with pytest.raises(RuntimeError, match="the mode is Norm"):
        write()


def filtered(logits, p, k):
    values, order = logits.sort(descending=True)
    values = values.masked_fill(torch.arange(logits.shape[1]) >= k[:, None], -torch.inf)
    shares = values.softmax(1)
    values = values.masked_fill(shares.cumsum(1) - shares >= p[:, None], -torch.inf)
    return values.gather(1, order.argsort())


def test_top_k_and_top_p():
    logits = torch.randn(3, 500, generator=torch.Generator().manual_seed(0))
    p, k = torch.tensor([0.9, 0.3, 0.6]), torch.tensor([20, 500, 1]).int()
    want = filtered(logits, p, k)
    assert torch.equal(torch_npu.npu_top_k_top_p(logits.npu(), p.npu(), k.npu()).cpu(), want)
    arguments = logits.npu(), k.npu(), p.npu()
    tokens, kept = torch_npu.npu_top_k_top_p_sample(*arguments, is_need_logits=True)
    assert torch.equal(kept.cpu(), want)
    assert torch.equal(tokens.cpu(), logits.argmax(1))
    drawn, _ = torch_npu.npu_top_k_top_p_sample(*arguments, post_sample="multiNomial")
    assert want[torch.arange(3), drawn.cpu()].isfinite().all()


ROWS = torch.tensor([2, 0, 2])
CALLS = {
    "gather": (lambda x: torch_npu.npu_gather_sparse_index(x, ROWS.npu()), lambda x: x[ROWS]),
    "index_add": (
        lambda x: torch_npu._npu_index_add(x, ROWS.npu(), x),
        lambda x: x.index_add(0, ROWS, x),
    ),
    "scatter_list": (
        lambda x: torch_npu.npu_scatter_list([x], ROWS[:1].npu(), x[None, :1])[0],
        lambda x: x[[0, 1, 0]],
    ),
    "slice": (lambda x: torch_npu.npu_indexing(x, [1, 0], [3, 4], [1, 2]), lambda x: x[1:, ::2]),
    "transpose": (
        lambda x: torch_npu.npu_confusion_transpose(x, [1, 0], [2, 6], True),
        lambda x: x.t().reshape(2, 6),
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_agrees_with_the_cpu(name):
    fused, plain = CALLS[name]
    x = halves(3, 4).float()
    torch.testing.assert_close(fused(x.npu()).cpu(), plain(x))
