"""What surrounds a model: optimisers, clipping, mixed precision, seeds, checkpoints, printing."""

import copy
import functools
import math

import pytest
import torch
from support import models
from torch import nn
from torch.nn import functional as F

pytestmark = pytest.mark.usefixtures("full_precision")


@pytest.fixture
def model():
    torch.manual_seed(0)
    return nn.Sequential(
        nn.Conv2d(3, 4, 3, bias=False),
        nn.BatchNorm2d(4),
        nn.SiLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.LayerNorm(36),
        nn.Linear(36, 5),
    )


def loss_of(model):
    device = next(model.parameters()).device
    images = torch.randn(6, 3, 8, 8, generator=torch.Generator().manual_seed(1))
    return models.classification_loss(model, images.to(device), torch.arange(6, device=device) % 5)


def weights(model):
    return [each.detach().cpu().clone() for each in model.parameters()]


OPTIMIZERS = {
    "sgd": lambda parameters, **kw: torch.optim.SGD(parameters, 0.01, **kw),
    "nesterov": lambda parameters, **kw: torch.optim.SGD(
        parameters, 0.01, 0.9, weight_decay=0.01, nesterov=True, **kw
    ),
    "adamw": lambda parameters, **kw: torch.optim.AdamW(parameters, 0.001, **kw),
}


@pytest.mark.parametrize("foreach", [None, False])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_optimizers_follow_the_cpu(model, name, foreach):
    on_npu = copy.deepcopy(model).to("npu")
    found, expected = (
        models.train(net, OPTIMIZERS[name](net.parameters(), foreach=foreach), loss_of, 4)
        for net in (on_npu, model)
    )
    assert found == pytest.approx(expected, rel=1e-4)
    assert found[-1] < found[0]
    assert models.largest_gap(weights(on_npu), weights(model)) < 1e-4


CLIPS = {
    "norm": nn.utils.clip_grad_norm_,
    "largest entry": functools.partial(nn.utils.clip_grad_norm_, norm_type=math.inf),
    "value": nn.utils.clip_grad_value_,
}


@pytest.mark.parametrize("clip", CLIPS.values(), ids=CLIPS)
def test_clipping_follows_the_cpu(model, clip):
    on_npu = copy.deepcopy(model).to("npu")
    for net in (on_npu, model):
        loss_of(net).backward()
        assert max(each.grad.abs().max().item() for each in net.parameters()) > 0.1
        clip(net.parameters(), 0.05)
    assert (
        models.largest_gap(*([each.grad for each in net.parameters()] for net in (on_npu, model)))
        < 1e-4
    )


def scaled_step(model, optimizer, scaler):
    optimizer.zero_grad()
    with torch.autocast("npu", dtype=torch.float16):
        loss = loss_of(model)
    scaler.scale(loss).backward()
    scaler.unscale_(optimizer)
    nn.utils.clip_grad_norm_(model.parameters(), 10.0)
    scaler.step(optimizer)
    scaler.update()
    return loss.item()


each_scaler = pytest.mark.parametrize(
    "make_scaler",
    [lambda **kw: torch.amp.GradScaler("npu", **kw), lambda **kw: torch.npu.amp.GradScaler(**kw)],
    ids=["torch.amp", "torch.npu.amp"],
)


@each_scaler
def test_float16_training_stays_near_float32_and_the_scale_grows(model, make_scaler):
    on_npu = copy.deepcopy(model).to("npu")
    optimizer, scaler = (
        OPTIMIZERS["sgd"](on_npu.parameters()),
        make_scaler(init_scale=256.0, growth_interval=2),
    )
    losses = [scaled_step(on_npu, optimizer, scaler) for _ in range(4)]
    expected = models.train(model, OPTIMIZERS["sgd"](model.parameters()), loss_of, 4)
    assert losses == pytest.approx(expected, rel=1e-2)
    assert losses != pytest.approx(expected, rel=1e-6)
    assert scaler.get_scale() == 1024


@each_scaler
def test_an_overflow_skips_the_step_and_halves_the_scale(model, make_scaler):
    before = weights(model)
    model.to("npu")
    scaler = make_scaler(init_scale=2.0**40)
    scaled_step(model, OPTIMIZERS["adamw"](model.parameters()), scaler)
    assert models.largest_gap(weights(model), before) == 0
    assert scaler.get_scale() == 2.0**39


def test_dropout_drops_its_share_and_the_gradient_follows_the_same_mask():
    torch.manual_seed(0)
    x = torch.ones(100, 101, device="npu", requires_grad=True)
    out = F.dropout(x, 0.75)
    out.sum().backward()
    assert out.cpu().unique().tolist() == [0, 4]
    assert out.mean().item() == pytest.approx(1, abs=0.1)
    assert torch.equal(x.grad.cpu(), out.cpu())


def test_attention_dropout_uses_one_mask_in_both_directions():
    torch.manual_seed(0)
    query, key, incoming = torch.randn(3, 2, 2, 16, 16).to("npu")
    value = torch.eye(16).expand(2, 2, 16, 16).to("npu").requires_grad_()
    kept = F.scaled_dot_product_attention(query, key, value, dropout_p=0.25)
    kept.backward(incoming)
    kept = kept.detach().cpu()  # the weights themselves, since the values are the identity
    assert (kept == 0).float().mean().item() == pytest.approx(0.25, abs=0.07)
    torch.testing.assert_close(value.grad.cpu(), kept.mT @ incoming.cpu())


DRAWS = {
    "rand": lambda: torch.rand(64, device="npu"),
    "randn": lambda: torch.randn(64, device="npu"),
    "randint": lambda: torch.randint(1000, (64,), device="npu"),
    "random_": lambda: torch.empty(64, dtype=torch.int32, device="npu").random_(),
    "randperm": lambda: torch.randperm(64, device="npu"),
    "bernoulli": lambda: torch.bernoulli(torch.full((64,), 0.5, device="npu")),
    "normal": lambda: torch.normal(torch.zeros(64, device="npu"), 2.0),
    "exponential": lambda: torch.empty(64, device="npu").exponential_(),
    "multinomial": lambda: torch.multinomial(torch.ones(100, device="npu"), 64),
    "dropout": lambda: F.dropout(torch.ones(64, device="npu")),
}


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_draws_advance_and_repeat_from_a_seed_or_a_saved_state(draw):
    torch.manual_seed(5)
    first = draw().tolist()
    state = torch.npu.get_rng_state()
    second = draw().tolist()
    assert second != first
    torch.manual_seed(6)
    assert draw().tolist() != first
    torch.manual_seed(5)
    assert draw().tolist() == first
    draw()
    torch.npu.set_rng_state(state)
    assert draw().tolist() == second


def test_training_resumes_exactly_from_a_checkpoint(model, tmp_path):
    resumed = copy.deepcopy(model).to("npu")
    optimizer = OPTIMIZERS["adamw"](model.to("npu").parameters())
    models.train(model, optimizer, loss_of, 2)
    torch.save(
        {"model": model.state_dict(), "optimizer": optimizer.state_dict()}, tmp_path / "run.pt"
    )

    saved = torch.load(tmp_path / "run.pt")
    assert {each.device.type for each in saved["model"].values()} == {"npu"}
    resumed.load_state_dict(saved["model"])
    resumed_optimizer = OPTIMIZERS["adamw"](resumed.parameters())
    resumed_optimizer.load_state_dict(saved["optimizer"])
    assert models.train(resumed, resumed_optimizer, loss_of, 3) == models.train(
        model, optimizer, loss_of, 3
    )


@pytest.mark.parametrize(
    "values",
    [
        [1.5, -2.25],
        [1e-7, 3e8],
        [float("nan"), float("inf"), 1.0],
        [1, -20],
        [True, False],
        [0.5] * 2000,
    ],
    ids=["plain", "scientific", "not finite", "integers", "booleans", "summarised"],
)
def test_a_tensor_prints_as_on_the_cpu(values):
    on_cpu = torch.tensor(values)
    printed = "".join(str(on_cpu.to("npu")).split())
    assert printed == "".join(str(on_cpu).split())[:-1] + ",device='npu:0')"
