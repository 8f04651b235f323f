"""torch_npu's fused attention calls, as their users write them, against plain PyTorch."""

import itertools

import pytest
import torch
import torch_npu
from support import models

IS_950 = "950" in torch.npu.get_device_name()
on_910b = pytest.mark.skipif(IS_950, reason="torch_npu does not offer the call on the 950")
HEADS, KEY_HEADS, SIZE = 4, 2, 64
SCALE = SIZE**-0.5


def triangle(rows=2048):
    return torch.ones(rows, 2048, dtype=torch.bool).triu(1).npu()


def drawn(*shapes):
    torch.manual_seed(0)
    return [torch.randn(shape).bfloat16().float() for shape in shapes]


def plain(q, k, v, sees=lambda i, j: True, bias=0, sink=None):
    """One sequence as (tokens, heads, size). `sees` gets positions that end together."""
    k, v = (each.repeat_interleave(q.shape[1] // each.shape[1], dim=1) for each in (k, v))
    i, j = torch.arange(len(k) - len(q), len(k))[:, None], torch.arange(len(k))
    scores = (torch.einsum("ind,jnd->nij", q, k) * SCALE + bias).where(
        torch.as_tensor(sees(i, j)), -torch.inf
    )
    if sink is not None:
        scores = torch.cat([scores, sink[:, None, None].expand(-1, len(q), 1)], dim=2)
    return torch.einsum("nij,jnd->ind", scores.softmax(2)[..., : len(k)], v)


def causal(i, j):
    return j <= i


def with_gradients(function, tensors, device, dtype):
    *inputs, incoming = (each.to(device, dtype if each.ndim > 1 else None) for each in tensors)
    out = function(*(each.requires_grad_() for each in inputs))
    return [each.float() for each in (out.detach(), *torch.autograd.grad(out, inputs, incoming))]


def assert_trains_alike(fused, reference, tensors):
    found = with_gradients(fused, tensors, "npu", torch.bfloat16)
    assert (
        models.largest_gap(found, with_gradients(reference, tensors, "cpu", torch.float32)) < 3e-2
    )


MODES = {
    "no mask": ({}, lambda i, j: True),
    "causal": ({"sparse_mode": 3}, causal),
    "band": (
        {"sparse_mode": 4, "pre_tockens": 3, "next_tockens": 0},
        lambda i, j: (j <= i) & (j >= i - 3),
    ),
    "prefix": ({"sparse_mode": 6, "prefix": [6, 6, 6]}, lambda i, j: (j <= i) | (j < 6)),
}


@pytest.mark.parametrize("mode", MODES)
def test_packed_sequences_train(mode):
    (options, sees), rows, keys = MODES[mode], [5, 1, 9], [8, 6, 9]
    if options:
        options = {**options, "atten_mask": triangle(3072 if mode == "prefix" else 2048)}
    ends = {
        "actual_seq_qlen": list(itertools.accumulate(rows)),
        "actual_seq_kvlen": list(itertools.accumulate(keys)),
    }

    def reference(q, k, v):
        return torch.cat(
            [
                plain(*each, sees)
                for each in zip(q.split(rows), k.split(keys), v.split(keys), strict=True)
            ]
        )

    query, key = (15, HEADS, SIZE), (23, KEY_HEADS, SIZE)
    assert_trains_alike(
        lambda *qkv: torch_npu.npu_fusion_attention(
            *qkv, HEADS, "TND", scale=SCALE, **ends, **options
        )[0],
        reference,
        drawn(query, key, key, query),
    )


QUERY, KEY = (2, 7, HEADS, SIZE), (2, 7, KEY_HEADS, SIZE)


def test_a_position_shift_is_added_before_scaling():
    (shift,) = drawn((1, HEADS, 7, 7))
    pse = (8 * shift).bfloat16().npu()
    assert_trains_alike(
        lambda *qkv: torch_npu.npu_fusion_attention(*qkv, HEADS, "BSND", pse=pse, scale=SCALE)[0],
        lambda *qkv: torch.stack([plain(*each, bias=shift[0]) for each in zip(*qkv, strict=True)]),
        drawn(QUERY, KEY, KEY, QUERY),
    )


def test_slopes_give_alibi():
    slopes, distance = (
        0.5 ** torch.arange(1.0, HEADS + 1),
        (torch.arange(7)[:, None] - torch.arange(7)).abs(),
    )
    assert_trains_alike(
        lambda *qkv: torch_npu.npu_fusion_attention_v2(
            *qkv, HEADS, "BSND", pse=slopes.npu(), pse_type=2, scale=SCALE
        )[0],
        lambda *qkv: torch.stack(
            [
                plain(*each, bias=-slopes[:, None, None] * distance)
                for each in zip(*qkv, strict=True)
            ]
        ),
        drawn(QUERY, KEY, KEY, QUERY),
    )


def test_sinks_train():
    assert_trains_alike(
        lambda q, k, v, sink: torch_npu.npu_fusion_attention_v2(
            q, k, v, HEADS, "BSND", sink=sink, scale=SCALE
        )[0],
        lambda q, k, v, sink: torch.stack(
            [plain(*each, sink=sink) for each in zip(q, k, v, strict=True)]
        ),
        drawn(QUERY, KEY, KEY, (HEADS,), QUERY),
    )


def test_a_mask_that_would_broadcast_is_refused_as_on_the_chip():
    x, mask = (
        torch.ones(2, 2, 16, 16).half().npu(),
        torch.zeros(2, 1, 1, 16, dtype=torch.bool).npu(),
    )
    with pytest.raises(RuntimeError, match=r"(?s)561103.*\(2, 1, 1, 16\)"):
        torch_npu.npu_fusion_attention(x, x, x, 2, "BNSD", atten_mask=mask)


TABLE = torch.tensor([[3, 0, 4], [1, 0, 0]], dtype=torch.int32)
BLOCK = 16


def history(cache, sequence, count):
    return cache[TABLE[sequence]].flatten(0, 1)[:count]


def expected_step(q, k, v, rows, keys):
    pieces = enumerate(zip(q.split(rows), keys, strict=True))
    return torch.cat(
        [
            plain(own, history(k, b, count), history(v, b, count), causal)
            for b, (own, count) in pieces
        ]
    )


def paged(tokens):
    tensors = drawn((tokens, HEADS, SIZE), (5, BLOCK, KEY_HEADS, SIZE), (5, BLOCK, KEY_HEADS, SIZE))
    q, k, v = (each.bfloat16().npu() for each in tensors)
    return tensors, (q, k.flatten(2), v.flatten(2))


def assert_near(found, expected):
    torch.testing.assert_close(found.cpu().float(), expected, rtol=2e-2, atol=2e-2)


@pytest.mark.parametrize("version", ["", "_v2"])
def test_a_prefill_and_a_step_share_a_call_over_a_paged_cache(version):
    on_cpu, on_npu = paged(7)
    names = "num_heads", "scale", "actual_seq_lengths", "actual_seq_lengths_kv"
    if version:
        names = "num_query_heads", "softmax_scale", "actual_seq_qlen", "actual_seq_kvlen"
    out, _ = getattr(torch_npu, f"npu_fused_infer_attention_score{version}")(
        *on_npu,
        **dict(zip(names, (HEADS, SCALE, [6, 7], [40, 9]), strict=True)),
        atten_mask=triangle(),
        block_table=TABLE.npu(),
        block_size=BLOCK,
        input_layout="TND",
        num_key_value_heads=KEY_HEADS,
        sparse_mode=3,
    )
    assert_near(out, expected_step(*on_cpu, [6, 1], [40, 9]))


@on_910b
def test_incremental_attention_over_a_paged_cache():
    on_cpu, (q, k, v) = paged(2)
    options = {
        "num_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "scale_value": SCALE,
        "block_size": BLOCK,
    }
    out = torch_npu.npu_incre_flash_attention(
        q.view(2, 1, -1), k, v, block_table=TABLE.npu(), actual_seq_lengths=[33, 16], **options
    )
    assert_near(out.view(q.shape), expected_step(*on_cpu, [1, 1], [33, 16]))


@on_910b
def test_prompt_attention():
    tensors = drawn(QUERY, KEY, KEY)
    options = {
        "num_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "scale_value": SCALE,
        "input_layout": "BSND",
    }
    out = torch_npu.npu_prompt_flash_attention(
        *(each.half().npu() for each in tensors), atten_mask=triangle(), sparse_mode=2, **options
    )
    assert_near(out, torch.stack([plain(*each, causal) for each in zip(*tensors, strict=True)]))


def test_the_largest_workspace_serves_any_lengths():
    on_cpu, (q, k, v) = paged(2)
    options = {
        "num_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "scale": SCALE,
        "block_size": BLOCK,
        "block_table": TABLE.npu(),
    }
    query, outputs = q.view(2, 1, -1), [q.new_empty(2, 1, HEADS * SIZE), q.new_empty(1)]
    workspace = torch_npu._npu_fused_infer_attention_score_get_max_workspace(
        query, k, v, actual_seq_lengths_kv=[1, 1], **options
    )
    torch_npu.npu_fused_infer_attention_score.out(
        query, k, v, actual_seq_lengths_kv=[48, 3], workspace=workspace, out=outputs, **options
    )
    assert_near(outputs[0].view(q.shape), expected_step(*on_cpu, [1, 1], [48, 3]))


def test_ring_attention_joins_two_halves_of_packed_keys():
    tensors = drawn((8, HEADS, SIZE), *[(2, 6, KEY_HEADS, SIZE)] * 2)
    q, k, v = (each.bfloat16().npu() for each in tensors)
    ends = {"actual_seq_qlen": [5, 8], "actual_seq_kvlen": [2, 6]}
    first, second = (
        torch_npu.npu_fusion_attention(q, k[i], v[i], HEADS, "TND", scale=SCALE, **ends)[:3]
        for i in (0, 1)
    )
    out, _, _ = torch_npu.npu_ring_attention_update(
        *first, *second, actual_seq_qlen=torch.tensor([0, 5, 8]).npu(), input_layout="TND"
    )
    q, k, v = tensors[0].split([5, 3]), *(each.split([2, 4], dim=1) for each in tensors[1:])
    assert_near(
        out, torch.cat([plain(q[b], k[b].flatten(0, 1), v[b].flatten(0, 1)) for b in (0, 1)])
    )


def test_projections_are_split_into_heads():
    qkv, bias = drawn((2, 5, 24), (24,))
    found = torch._transform_bias_rescale_qkv(qkv.npu(), bias.npu(), 2)
    torch.testing.assert_close(
        [each.cpu() for each in found], list(torch._transform_bias_rescale_qkv(qkv, bias, 2))
    )
