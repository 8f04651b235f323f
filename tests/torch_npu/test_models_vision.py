"""Convolutional networks train on the emulated chip as they do on the CPU."""

import copy

import pytest
import torch
from support import models

pytestmark = pytest.mark.usefixtures("full_precision")

NETWORKS = {"resnet18": models.resnet18, "mobilenet": models.mobilenet, "unet": models.UNet}


@pytest.fixture(params=NETWORKS)
def task(request):
    torch.manual_seed(0)
    model = NETWORKS[request.param]()
    is_unet = request.param == "unet"
    size = 64 if request.param == "resnet18" else 32
    return (
        model,
        torch.randn(4, 3, size, size),
        torch.randint(10, (4, size, size) if is_unet else (4,)),
    )


def test_first_loss_is_the_cpus_and_then_falls(task, record_property):
    model, images, labels = task
    on_npu = copy.deepcopy(model).to("npu")
    batch = images.to("npu"), labels.to("npu")
    optimizer = torch.optim.SGD(on_npu.parameters(), lr=0.002, momentum=0.9)
    losses = models.train(on_npu, optimizer, lambda net: models.classification_loss(net, *batch), 3)

    expected = models.classification_loss(model, images, labels).item()
    record_property("loss_error", abs(losses[0] / expected - 1))
    assert losses[0] == pytest.approx(expected, rel=1e-4)
    assert losses[0] > losses[1] > losses[2]


def test_inference_uses_the_statistics_that_training_gathered(task):
    model, images, _ = task
    on_npu = copy.deepcopy(model).to("npu")
    with torch.no_grad():
        model(images)
        on_npu(images.to("npu"))
        assert models.largest_gap([on_npu.eval()(images.to("npu"))], [model.eval()(images)]) < 1e-4


def layer_inputs(model, images):
    """Each layer that has no layers of its own, with what it gets in a pass on the CPU."""
    seen = []
    hooks = [
        layer.register_forward_pre_hook(
            lambda layer, args: seen.append((layer, args[0].detach().clone()))
        )
        for layer in model.modules()
        if not list(layer.children()) and not isinstance(layer, torch.nn.Sequential)
    ]
    model(images)
    for hook in hooks:
        hook.remove()
    return seen


def output_and_gradients(layer, x, device):
    layer = copy.deepcopy(layer).to(device)
    x = x.to(device, copy=True).requires_grad_()
    out = layer(x.clone())  # some layers work in place
    incoming = torch.randn(out.shape, generator=torch.Generator().manual_seed(1))
    return out.detach(), *torch.autograd.grad(out, [x, *layer.parameters()], incoming.to(device))


def test_each_layers_gradients_are_the_cpus_on_identical_inputs(task, record_property):
    # End to end, one ReLU that rounding tips the other way changes every gradient before it.
    model, images, _ = task
    gaps = {}
    for position, (layer, x) in enumerate(layer_inputs(model, images)):
        pairs = zip(
            *(output_and_gradients(layer, x, device) for device in ("npu", "cpu")), strict=True
        )
        gaps[f"{position}: {layer}"] = max(models.largest_gap([a], [b]) for a, b in pairs)
    record_property("gradient_error", max(gaps.values()))
    assert {name: gap for name, gap in gaps.items() if not gap < 1e-4} == {}
