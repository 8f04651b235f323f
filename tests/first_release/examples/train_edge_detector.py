"""Train a two-layer network to mark the edges in an image, with hand-written backpropagation."""

import numpy as np

import aclnn_py as aclnn

generator = np.random.default_rng(0)


def images_and_edges(count):
    """Bright boxes on a dark ground, and where the brightness changes from left to right."""
    images = np.zeros((count, 1, 12, 12), np.float32)
    for image in images:
        top, left = generator.integers(1, 6, 2)
        height, width = generator.integers(2, 6, 2)
        image[0, top : top + height, left : left + width] = 1
    return images, np.abs(np.diff(images, prepend=np.float32(0)))


def layer(outputs, inputs):
    weight = generator.normal(0, 1 / np.sqrt(9 * inputs), (outputs, inputs, 3, 3))
    return [weight.astype(np.float32), np.zeros(outputs, np.float32)]


first, second = layer(8, 1), layer(1, 8)
parameters = first + second
velocities = [np.zeros_like(parameter) for parameter in parameters]
losses = []

for step in range(150):
    images, edges = images_and_edges(16)
    before_clamp = aclnn.convolution(images, *first, padding=1)
    hidden = aclnn.hardtanh(before_clamp, 0, 6)
    error = aclnn.convolution(hidden, *second, padding=1) - edges
    losses.append(np.mean(error**2))

    top = aclnn.convolution_backward(2 * error / error.size, hidden, second[0], padding=1)
    through_clamp = aclnn.hardtanh_backward(top.grad_input, before_clamp, 0, 6)
    bottom = aclnn.convolution_backward(
        through_clamp, images, first[0], padding=1, output_mask=(False, True, True)
    )

    gradients = bottom.grad_weight, bottom.grad_bias, top.grad_weight, top.grad_bias
    for parameter, velocity, gradient in zip(parameters, velocities, gradients, strict=True):
        velocity[...] = 0.9 * velocity + gradient
        parameter -= 0.1 * velocity
    if step % 30 == 0:
        print(f"step {step:3}: loss {losses[-1]:.5f}")

print(f"final loss {losses[-1]:.5f} on {aclnn.current_device()}")
assert losses[-1] < losses[0] / 20
