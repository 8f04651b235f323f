"""The formulas of three core operators, one element at a time and in float64."""

import numpy as np


def addbmm(self, batch1, batch2, beta=1.0, alpha=1.0):
    self, batch1, batch2 = (x.astype(np.float64) for x in (self, batch1, batch2))
    batches = len(batch2) if len(batch1) == 1 else len(batch1)
    out = np.zeros((batch1.shape[1], batch2.shape[2]))
    addend = np.broadcast_to(self, out.shape)
    for i, j in np.ndindex(out.shape):
        if beta:
            out[i, j] += beta * addend[i, j]
        for b, k in np.ndindex(batches if alpha else 0, batch1.shape[2]):
            out[i, j] += alpha * batch1[b % len(batch1), i, k] * batch2[b % len(batch2), k, j]
    return out


def hardtanh_backward(soc, grad, self, low, high):
    with np.errstate(over="ignore"):
        low, high = float(np.float32(low)), float(np.float32(high))
    out = []
    for g, x in zip(
        *(each.astype(np.float32).ravel().tolist() for each in (grad, self)), strict=True
    ):
        passes = low < x < high or x != x
        out.append(g if passes else 0.0 if soc == "950" else 0.0 * g)
    return np.reshape(out, self.shape)


def reflection_pad3d_backward(grad, shape, padding):
    out = np.zeros(shape, np.complex128 if grad.dtype.kind == "c" else np.float64)
    for position in np.ndindex(grad.shape[-3:]):
        source = []
        for i, before, size in zip(position, padding[4::-2], shape[-3:], strict=True):
            distance = abs(i - before)
            source.append(distance if distance < size else 2 * (size - 1) - distance)
        out[(..., *source)] += grad[(..., *position)].astype(out.dtype)
    return out
