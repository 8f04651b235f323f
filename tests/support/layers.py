"""What the tests of pooling, upsampling, normalisation and random numbers share."""

import numpy as np
from hypothesis import strategies as st


def run(device, op, *arguments):
    """Call with arrays, and return what each of them holds afterwards."""
    passed = [device.tensor(each) if isinstance(each, np.ndarray) else each for each in arguments]
    device.call(op, *passed)
    return [
        each.numpy()
        for each, given in zip(passed, arguments, strict=True)
        if isinstance(given, np.ndarray)
    ]


def pairs(low, high):
    return st.lists(st.integers(low, high), min_size=2, max_size=2)


def image(torch, sizes):
    """Few distinct values, so that windows hold ties."""
    values = np.random.default_rng(sizes).integers(-2, 3, (2, 2, *sizes))
    return torch.tensor(values, dtype=torch.float32, requires_grad=True)


def with_gradient(torch, x, out):
    incoming = torch.rand(out.shape, generator=torch.Generator().manual_seed(0))
    (grad,) = torch.autograd.grad(out, x, incoming)
    return [each.detach().numpy() for each in (x, out, incoming, grad)]
