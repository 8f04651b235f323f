"""Convolutional networks in plain PyTorch, written as their users would write them."""

import torch
from torch import nn
from torch.nn import functional as F


def conv_bn(inputs, outputs, kernel, stride=1, groups=1):
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    return [convolution, nn.BatchNorm2d(outputs)]


class ResidualBlock(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.body = nn.Sequential(
            *conv_bn(inputs, outputs, 3, stride),
            nn.ReLU(inplace=True),
            *conv_bn(outputs, outputs, 3),
        )
        self.shortcut = nn.Sequential(*(conv_bn(inputs, outputs, 1, stride) if stride > 1 else []))
        self.activation = nn.ReLU(inplace=True)

    def forward(self, x):
        out = self.body(x)
        out += self.shortcut(x)
        return self.activation(out)


def classifier(features, classes):
    return [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(features, classes)]


def resnet18(num_classes=10):
    """The ImageNet layout: 11.2 million parameters with ten classes."""
    layers = [*conv_bn(3, 64, 7, 2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)]
    for inputs, outputs, stride in [(64, 64, 1), (64, 128, 2), (128, 256, 2), (256, 512, 2)]:
        layers += [ResidualBlock(inputs, outputs, stride), ResidualBlock(outputs, outputs, 1)]
    return nn.Sequential(*layers, *classifier(512, num_classes))


class InvertedResidual(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        wide = 6 * inputs
        self.has_shortcut = stride == 1 and inputs == outputs
        self.body = nn.Sequential(
            *conv_bn(inputs, wide, 1),
            nn.ReLU6(inplace=True),
            *conv_bn(wide, wide, 3, stride, groups=wide),
            nn.ReLU6(inplace=True),
            *conv_bn(wide, outputs, 1),
        )

    def forward(self, x):
        return x + self.body(x) if self.has_shortcut else self.body(x)


def mobilenet(num_classes=10):
    """A short MobileNetV2: depthwise convolutions, ReLU6 and linear bottlenecks."""
    stages = [(16, 16, 1), (16, 24, 2), (24, 24, 1), (24, 32, 2), (32, 32, 1)]
    return nn.Sequential(
        *conv_bn(3, 16, 3, 2),
        nn.ReLU6(inplace=True),
        *(InvertedResidual(*stage) for stage in stages),
        *conv_bn(32, 128, 1),
        nn.ReLU6(inplace=True),
        *classifier(128, num_classes),
    )


def reflected_block(inputs, outputs):
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, padding_mode="reflect"),
        nn.GroupNorm(4, outputs),
        nn.SiLU(),
        nn.ReflectionPad2d(1),
        nn.Conv2d(outputs, outputs, 3, bias=False),
        nn.InstanceNorm2d(outputs, affine=True),
        nn.LeakyReLU(0.1),
    )


class UNet(nn.Module):
    """Scores for each pixel. Each of the three levels goes back up in a different way."""

    def __init__(self, num_classes=10):
        super().__init__()
        self.down = nn.ModuleList(reflected_block(inputs, 8) for inputs in (3, 8, 8))
        self.pools = nn.ModuleList([nn.MaxPool2d(2), nn.AvgPool2d(2), nn.MaxPool2d(2)])
        self.bottom = reflected_block(8, 8)
        self.enlarge = nn.ModuleList(
            [
                nn.ConvTranspose2d(8, 8, 2, stride=2),
                nn.Upsample(scale_factor=2, mode="nearest"),
                nn.Upsample(scale_factor=2, mode="bilinear"),
            ]
        )
        self.up = nn.ModuleList(reflected_block(16, 8) for _ in range(3))
        self.head = nn.Conv2d(8, num_classes, 1)

    def forward(self, x):
        skips = []
        for block, pool in zip(self.down, self.pools, strict=True):
            skips.append(block(x))
            x = pool(skips[-1])
        x = self.bottom(x)
        for enlarge, block in zip(self.enlarge, self.up, strict=True):
            x = block(torch.cat([enlarge(x), skips.pop()], dim=1))
        return self.head(x)


def classification_loss(model, images, labels):
    return F.cross_entropy(model(images), labels)


def train(model, optimizer, loss_of, steps):
    """The loss before each of some steps on one batch."""
    losses = []
    for _ in range(steps):
        optimizer.zero_grad()
        loss = loss_of(model)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def largest_gap(found, expected):
    """The largest difference between two lists of tensors, over the largest expected entry."""
    gaps = [(a.cpu() - b).abs().max() for a, b in zip(found, expected, strict=True)]
    return (torch.stack(gaps).max() / max(each.abs().max() for each in expected)).item()
