"""torch_npu's fused layers and their gradients, against plain PyTorch in float64 on the CPU."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu

IS_950 = "950" in torch.npu.get_device_name()
TOLERANCES = {torch.float32: 1e-5, torch.float16: 4e-3, torch.bfloat16: 3e-2}
each_dtype = pytest.mark.parametrize("dtype", TOLERANCES, ids=str)


def skip_if_not_offered(name):
    if IS_950 and name in ("silu", "mish", "layer_norm_eval"):
        pytest.skip("torch_npu does not offer it on the 950")


def drawn(dtype, *shapes):
    generator = torch.Generator().manual_seed(0)
    return [torch.randn(shape, generator=generator).to(dtype) for shape in shapes]


def assert_near(actual, expected, dtype):
    tolerance = TOLERANCES[dtype]
    scale = expected.abs().max().item()
    torch.testing.assert_close(actual.cpu().double(), expected, rtol=0, atol=tolerance * scale)


def rotary(x, cos, sin):
    first, second = x.chunk(2, -1)
    return x * cos + torch.cat([-second, first], -1) * sin


def interleaved(x, cos, sin):
    return x * cos + torch.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(-2) * sin


def rms(x, gamma):
    return F.rms_norm(x, gamma.shape, gamma, 1e-6)


MASK = torch.ones(1, 1, 32, 32).triu(1).bool()
TARGET = torch.arange(70) * 13 % 1100
WEIGHT = torch.linspace(0.5, 2, 1100)
RESIDUAL = [(70, 1000), (70, 1000), (1000,)]
IMAGES = [(2, 12, 90, 90), (12,), (12,)]
HEADS = [(2, 70, 8, 64), (1, 70, 1, 64), (1, 70, 1, 64)]

# The fused call, the plain one, and the inputs' shapes. Most span several of a kernel's blocks.
TRAINED = {
    "swiglu": (torch_npu.npu_swiglu, lambda x: F.silu(x[:, :1000]) * x[:, 1000:], [(70, 2000)]),
    "swiglu of rows": (
        lambda x: torch_npu.npu_swiglu(x, 0),
        lambda x: F.silu(x[:2]) * x[2:],
        [(4, 5)],
    ),
    "geglu": (
        lambda x: torch_npu.npu_geglu(x)[0],
        lambda x: x[:, :8] * F.gelu(x[:, 8:], approximate="tanh"),
        [(3, 16)],
    ),
    "geglu, left by erf": (
        lambda x: torch_npu.npu_geglu(x, -1, 0, True)[0],
        lambda x: F.gelu(x[:, :8]) * x[:, 8:],
        [(3, 16)],
    ),
    "fast_gelu": (torch_npu.npu_fast_gelu, lambda x: x * torch.sigmoid(1.702 * x), [(3, 16)]),
    "silu": (torch_npu.npu_silu, F.silu, [(3, 16)]),
    "mish": (torch_npu.npu_mish, F.mish, [(3, 16)]),
    "gelu": (torch_npu.npu_gelu, F.gelu, [(3, 16)]),
    "rotary_mul": (torch_npu.npu_rotary_mul, rotary, HEADS),
    "rotary_mul in TND": (torch_npu.npu_rotary_mul, rotary, [shape[1:] for shape in HEADS]),
    "rotary_mul, interleaved": (
        lambda *inputs: torch_npu.npu_rotary_mul(*inputs, "interleave"),
        interleaved,
        HEADS,
    ),
    "add_layer_norm": (
        lambda *inputs: sum(torch_npu.npu_add_layer_norm(*inputs, 1e-5, True)[::3]),
        lambda x1, x2, *affine: F.layer_norm(x1 + x2, [1000], *affine) + x1 + x2,
        [*RESIDUAL, (1000,)],
    ),
    "deep_norm": (
        lambda *inputs: torch_npu.npu_deep_norm(*inputs)[2],
        lambda x, gx, beta, gamma: F.layer_norm(0.3 * x + gx, [1000], gamma, beta, 1e-6),
        [*RESIDUAL, (1000,)],
    ),
    "group_norm_swish": (
        lambda x, *affine: torch_npu.npu_group_norm_swish(x, 4, *affine)[0],
        lambda x, *affine: F.silu(F.group_norm(x, 4, *affine)),
        IMAGES,
    ),
    "scaled_masked_softmax": (
        lambda x: torch_npu.npu_scaled_masked_softmax(x, MASK.npu(), 0.5),
        lambda x: (x * 0.5).masked_fill(MASK, -10000).softmax(-1),
        [(8, 9, 32, 32)],
    ),
    "cross_entropy_loss": (
        lambda x: torch_npu.npu_cross_entropy_loss(x, TARGET.npu(), ignore_index=13)[0][0],
        lambda x: F.cross_entropy(x, TARGET, ignore_index=13),
        [(70, 1100)],
    ),
    "cross_entropy_loss, weighted and smoothed": (
        lambda x: torch_npu.npu_cross_entropy_loss(x, TARGET.npu(), WEIGHT.npu(), "none", 0, 0.1)[
            0
        ],
        lambda x: F.cross_entropy(
            x, TARGET, WEIGHT.double(), ignore_index=0, reduction="none", label_smoothing=0.1
        ),
        [(70, 1100)],
    ),
}


@each_dtype
@pytest.mark.parametrize("name", TRAINED)
def test_a_layer_and_its_gradients(name, dtype):
    skip_if_not_offered(name)
    fused, plain, shapes = TRAINED[name]
    inputs = drawn(dtype, *shapes)
    ours = [x.npu().requires_grad_() for x in inputs]
    theirs = [x.double().requires_grad_() for x in inputs]
    actual, expected = fused(*ours), plain(*theirs)
    [incoming] = drawn(dtype, expected.shape)
    actual.backward(incoming.npu())
    expected.backward(incoming.double())
    assert_near(actual.detach(), expected.detach(), dtype)
    for mine, reference in zip(ours, theirs, strict=True):
        assert_near(mine.grad, reference.grad, dtype)


def add_rms_norm_in_place(x1, x2, gamma):
    torch_npu.npu_add_rms_norm_v2(x1, x2, gamma)
    return x1, x2


def rotary_by_table(query, key, table):
    cos, sin = (half.repeat(1, 2)[:, None] for half in table[TARGET].chunk(2, -1))
    return [rotary(x.view(70, -1, 64), cos, sin).flatten(1) for x in (query, key)]


INFERRED = {
    "add_rms_norm": (
        lambda *inputs: torch_npu.npu_add_rms_norm(*inputs)[::2],
        lambda x1, x2, gamma: (rms(x1 + x2, gamma), x1 + x2),
        RESIDUAL,
    ),
    "add_rms_norm_v2": (
        add_rms_norm_in_place,
        lambda x1, x2, gamma: (rms(x1 + x2, gamma), x1 + x2),
        RESIDUAL,
    ),
    "gemma_rms_norm": (
        lambda *inputs: torch_npu.npu_gemma_rms_norm(*inputs)[:1],
        lambda x, gamma: [rms(x, 1 + gamma)],
        RESIDUAL[1:],
    ),
    "group_norm_silu": (
        lambda *inputs: torch_npu.npu_group_norm_silu(*inputs, 4)[:1],
        lambda x, *affine: [F.silu(F.group_norm(x, 4, *affine))],
        IMAGES,
    ),
    "layer_norm_eval": (
        lambda x, *affine: [torch_npu.npu_layer_norm_eval(x, [16], *affine)],
        lambda x, *affine: [F.layer_norm(x, [16], *affine)],
        [(3, 16), (16,), (16,)],
    ),
    "mrope": (
        lambda *inputs: torch_npu.npu_mrope(TARGET.npu(), *inputs, 64, mrope_section=[0] * 3),
        rotary_by_table,
        [(70, 1024), (70, 128), (1100, 64)],
    ),
    "gelu_mul": (
        lambda x: [torch_npu.npu_gelu_mul(x)],
        lambda x: [F.gelu(x[:, :8]) * x[:, 8:]],
        [(3, 16)],
    ),
    "apply_rotary_pos_emb": (
        torch_npu.npu_apply_rotary_pos_emb,
        lambda query, key, *tables: (rotary(query, *tables), rotary(key, *tables)),
        [(2, 70, heads, 128) for heads in (8, 2, 1, 1)],
    ),
}


@each_dtype
@pytest.mark.parametrize("name", INFERRED)
def test_a_layer_for_inference(name, dtype):
    skip_if_not_offered(name)
    fused, plain, shapes = INFERRED[name]
    inputs = drawn(dtype, *shapes)
    pairs = zip(
        fused(*(x.npu() for x in inputs)), plain(*(x.double() for x in inputs)), strict=True
    )
    for actual, expected in pairs:
        assert_near(actual, expected, dtype)


def test_kv_rmsnorm_rope_cache_fills_its_slots():
    inputs = drawn(torch.bfloat16, (3, 1, 1, 576), (512,), (3, 1, 1, 64), (3, 1, 1, 64))
    slots = torch.tensor([40, 2, 17])
    caches = [torch.zeros(4, 16, 1, width, dtype=torch.bfloat16).npu() for width in (64, 512)]
    torch_npu.npu_kv_rmsnorm_rope_cache(
        *(x.npu() for x in (*inputs, slots)), *caches, epsilon=1e-6, cache_mode="PA"
    )
    kv, gamma, cos, sin = (x.double() for x in inputs)
    key = rotary(torch.cat([kv[..., 512::2], kv[..., 513::2]], -1), cos, sin)
    for cache, rows in zip(caches, (key, rms(kv[..., :512], gamma)), strict=True):
        expected = rows.new_zeros(64, rows.shape[-1]).index_copy(0, slots, rows.flatten(1))
        assert_near(cache.view(64, -1), expected, torch.bfloat16)


@pytest.mark.skipif(IS_950, reason="the 950 lacks the gradient")
@pytest.mark.parametrize("keeps_logits", [False, True])
def test_the_three_steps_of_the_parallel_loss(keeps_logits):
    inputs = [x / 4 for x in drawn(torch.float16, (70, 16), (1100, 16))]
    x, weight = (each.npu() for each in inputs)
    *statistics, mask, classes, logits = torch_npu.npu_fused_linear_online_max_sum(
        x, weight, TARGET.npu(), 0, 1100, keeps_logits
    )
    loss, softmax = torch_npu.npu_fused_cross_entropy_loss_with_max_sum(
        *statistics, vocab_parallel_logits=logits
    )
    gradients = torch_npu.npu_fused_linear_cross_entropy_loss_with_max_sum_backward(
        torch.ones_like(loss), x, weight, mask, classes, 0, *statistics[:2], softmax
    )
    plain = [each.double().requires_grad_() for each in inputs]
    expected = F.cross_entropy(F.linear(*plain), TARGET, reduction="none")
    assert_near(loss, expected.detach(), torch.float16)
    for actual, reference in zip(
        gradients, torch.autograd.grad(expected.sum(), plain), strict=True
    ):
        assert_near(actual, reference, torch.float16)


def test_apply_adam_w_follows_pytorchs_adamw():
    start, *gradients = drawn(torch.float32, *[(300, 300)] * 4)
    weight = start.double().requires_grad_()
    optimizer = torch.optim.AdamW([weight], 0.1, (0.9, 0.95), 1e-6, 0.2, maximize=True)
    state = start.npu(), torch.zeros_like(start).npu(), torch.zeros_like(start).npu()
    for step, gradient in enumerate(gradients):
        weight.grad = gradient.double()
        optimizer.step()
        settings = 0.9**step, 0.95**step, 0.1, 0.2, 0.9, 0.95, 1e-6
        torch_npu.npu_apply_adam_w(*settings, gradient.npu(), None, False, True, out=state)
    assert_near(state[0], weight.detach(), torch.float32)
    assert_near(state[2], optimizer.state[weight]["exp_avg_sq"], torch.float32)


def test_apply_adam_follows_pytorchs_adam_where_epsilon_is_zero():
    start, *gradients = drawn(torch.float32, *[(4, 5)] * 4)
    weight = start.double().requires_grad_()
    optimizer = torch.optim.Adam([weight], 0.1, (0.9, 0.95), 0)
    state = start.npu(), torch.zeros_like(start).npu(), torch.zeros_like(start).npu()
    for step, gradient in enumerate(gradients, 1):
        weight.grad = gradient.double()
        optimizer.step()
        settings = 0.9**step, 0.95**step, 0.1, 0.9, 0.95, 0
        torch_npu.npu_apply_adam(*settings, gradient.npu(), False, False, out=state)
    assert_near(state[0], weight.detach(), torch.float32)
