"""One training step of a ResNet-18 through torch_npu, against the same step on the CPU."""

import copy
import sys
from pathlib import Path

import torch
from measure import Row, emit, race

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.models import resnet18


def stepper(model, device):
    model = copy.deepcopy(model).to(device)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
    images, labels = torch.randn(8, 3, 64, 64).to(device), torch.arange(8).to(device)

    def step():
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        return loss.item()

    return step


torch.manual_seed(0)
model = resnet18()
times = race(stepper(model, "npu"), stepper(model, "cpu"))
emit(Row("Training step / PyTorch", "ResNet-18, batch 8, 64x64, SGD", *times, limit=3))
