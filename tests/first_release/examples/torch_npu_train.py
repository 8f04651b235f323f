"""Trains a small network on "npu", and checks each loss against the same training on the CPU.

Nothing here knows of the emulator. Without a card, run it as:

    aclnn-py emulate -- python examples/torch_npu_train.py
"""

import copy

import torch
import torch_npu  # noqa: F401
from torch import nn

STEPS = 20


def train(model, images, labels):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
    losses = []
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def main():
    # By default torch_npu lets convolutions round float32 to HF32.
    torch.npu.conv.allow_hf32 = False
    torch.manual_seed(0)
    images, labels = torch.randn(16, 3, 12, 12), torch.randint(4, (16,))
    model = nn.Sequential(
        nn.Conv2d(3, 8, 3, padding=1),
        nn.BatchNorm2d(8),
        nn.Hardtanh(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(8 * 6 * 6, 4),
    )
    on_npu = train(copy.deepcopy(model).npu(), images.npu(), labels.npu())
    on_cpu = train(model, images, labels)
    difference = max(abs(a - b) for a, b in zip(on_npu, on_cpu, strict=True))
    print(f"{torch.npu.get_device_name()}: the loss fell from {on_npu[0]:.4f} to {on_npu[-1]:.4f}")
    print(f"largest difference from the CPU: {difference:.1e}")
    assert difference < 1e-4


if __name__ == "__main__":
    main()
