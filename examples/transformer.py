"""Train a small transformer with NumPy and `aclnn_py.functional` alone."""

from collections.abc import Callable

import numpy as np

import aclnn_py as aclnn
from aclnn_py import Tensor
from aclnn_py import functional as F

VOCABULARY, BATCH, LENGTH, WIDTH, HEADS = 11, 4, 6, 16, 2
MEAN = 1  # CANN's number for this reduction

Weights = dict[str, Tensor]
# A layer returns its result and its backward pass, which also fills in the weights' gradients.
Backward = Callable[[Tensor], Tensor]


def initial_weights(device: aclnn.Device) -> Weights:
    random = np.random.default_rng(0)
    shapes = dict.fromkeys(("query", "key", "value", "mix"), (WIDTH, WIDTH))
    shapes |= {"tokens": (VOCABULARY, WIDTH), "places": (LENGTH, WIDTH)}
    shapes |= {"up": (WIDTH, 4 * WIDTH), "down": (4 * WIDTH, WIDTH), "head": (WIDTH, VOCABULARY)}
    weights = {
        name: device.tensor(random.normal(0, 0.2, shape), dtype="float32")
        for name, shape in shapes.items()
    }
    for name in ("norm1", "norm2"):
        weights[f"{name}.scale"] = device.full(WIDTH, 1, "float32")
        weights[f"{name}.shift"] = device.zeros(WIDTH, "float32")
    return weights


def linear(x: Tensor, name: str, weights: Weights, grads: Weights) -> tuple[Tensor, Backward]:
    def backward(grad: Tensor) -> Tensor:
        grads[name] = F.matmul(x.T, grad)
        return F.matmul(grad, weights[name].T)

    return F.matmul(x, weights[name]), backward


def norm(x: Tensor, name: str, weights: Weights, grads: Weights) -> tuple[Tensor, Backward]:
    scale, shift = weights[f"{name}.scale"], weights[f"{name}.shift"]
    y, mean, rstd = F.layer_norm(x, [WIDTH], scale, shift)

    def backward(grad: Tensor) -> Tensor:
        found = F.layer_norm_backward(grad, x, [WIDTH], mean, rstd, scale, shift, [True] * 3)
        grads[f"{name}.scale"], grads[f"{name}.shift"] = found[1:]
        return found[0]

    return y, backward


def split_heads(x: Tensor) -> Tensor:
    return x.reshape(BATCH, LENGTH, HEADS, -1).transpose(0, 2, 1, 3)


def join_heads(x: Tensor) -> Tensor:
    return x.transpose(0, 2, 1, 3).contiguous().reshape(-1, WIDTH)


def flipped(x: Tensor) -> Tensor:
    return x.transpose(0, 1, 3, 2)


def attention(x: Tensor, weights: Weights, grads: Weights) -> tuple[Tensor, Backward]:
    projections = [linear(x, name, weights, grads) for name in ("query", "key", "value")]
    q, k, v = (split_heads(y) for y, _ in projections)
    scale = (WIDTH // HEADS) ** -0.5
    future = np.triu(np.ones((LENGTH, LENGTH), bool), 1)
    scores = F.muls(F.matmul(q, flipped(k)), scale)
    shares = F.softmax(F.inplace_masked_fill_scalar(scores, future, -np.inf), -1)
    y, through_mix = linear(join_heads(F.matmul(shares, v)), "mix", weights, grads)

    def backward(grad: Tensor) -> Tensor:
        grad = split_heads(through_mix(grad))
        d_scores = F.muls(F.softmax_backward(F.matmul(grad, flipped(v)), shares, -1), scale)
        parts = (
            F.matmul(d_scores, k),
            F.matmul(flipped(d_scores), q),
            F.matmul(flipped(shares), grad),
        )
        rows = zip(projections, parts, strict=True)
        dq, dk, dv = (through(join_heads(part)) for (_, through), part in rows)
        return F.add(F.add(dq, dk), dv)

    return y, backward


def loss_and_gradients(weights: Weights, tokens: Tensor, targets: Tensor) -> tuple[Tensor, Weights]:
    grads: Weights = {}
    x = F.add(F.embedding(weights["tokens"], tokens), weights["places"]).reshape(-1, WIDTH)
    normed, through_norm1 = norm(x, "norm1", weights, grads)
    attended, through_attention = attention(normed, weights, grads)
    x = F.add(x, attended)
    normed, through_norm2 = norm(x, "norm2", weights, grads)
    hidden, through_up = linear(normed, "up", weights, grads)
    fed, through_down = linear(F.relu(hidden), "down", weights, grads)
    logits, through_head = linear(F.add(x, fed), "head", weights, grads)
    log_shares, labels = F.log_softmax(logits, -1), targets.reshape(-1)
    alike = np.ones(VOCABULARY, np.float32)
    loss, count = F.nll_loss(log_shares, labels, alike, MEAN)

    one = loss.device.full((), 1, "float32")
    grad = F.nll_loss_backward(one, log_shares, labels, alike, MEAN, -100, count)
    grad = through_head(F.log_softmax_backward(grad, log_shares, -1))
    grad = F.add(
        grad, through_norm2(through_up(F.threshold_backward(through_down(grad), hidden, 0)))
    )
    grad = F.add(grad, through_norm1(through_attention(grad))).reshape(BATCH, LENGTH, WIDTH)
    grads["places"] = F.reduce_sum(grad, 0)
    grads["tokens"] = F.embedding_dense_backward(grad, tokens, VOCABULARY)
    return loss, grads


def train_step(weights: Weights, tokens: Tensor, targets: Tensor, rate: float = 0.3) -> float:
    loss, grads = loss_and_gradients(weights, tokens, targets)
    for name, weight in weights.items():
        F.inplace_sub(weight, grads[name], alpha=rate)
    return float(loss.item())


def counting_task(device: aclnn.Device) -> tuple[Tensor, Tensor]:
    """Each token is followed by the next number."""
    text = (3 * np.arange(BATCH)[:, None] + np.arange(LENGTH + 1)) % VOCABULARY
    return device.tensor(text[:, :-1]), device.tensor(text[:, 1:])


def main() -> None:
    device = aclnn.current_device()
    print(device)
    weights, task = initial_weights(device), counting_task(device)
    losses = [train_step(weights, *task) for _ in range(15)]
    print(f"the loss fell from {losses[0]:.3f} to {losses[-1]:.3f}")
    assert losses[-1] < losses[0] / 4


if __name__ == "__main__":
    main()
