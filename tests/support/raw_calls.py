"""Operators called by their C names on NumPy arrays, with no typed function in between."""

import numpy as np

import aclnn_py as aclnn
from aclnn_py.abi.dtypes import as_dtype


def emulated(soc):
    return aclnn.Device(backend="emulator", soc=soc)


def random_array(rng, shape, dtype="float32"):
    values = rng.standard_normal(shape)
    if as_dtype(dtype).is_complex:
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values).astype(as_dtype(dtype).numpy)


def run(soc, op, result, /, **args):
    """The value of the argument named `result` after the call."""
    device = emulated(soc)
    args = {k: device.tensor(v) if isinstance(v, np.ndarray) else v for k, v in args.items()}
    device.call(op, **args)
    return args[result].numpy()


def addbmm(soc, self, batch1, batch2, beta=1.0, alpha=1.0, mode=0, out_dtype=None):
    out = np.full((batch1.shape[1], batch2.shape[2]), np.nan, out_dtype or self.dtype)
    operands = {"self": self, "batch1": batch1, "batch2": batch2, "out": out}
    return run(soc, "aclnnAddbmm", "out", **operands, beta=beta, alpha=alpha, cubeMathType=mode)


def hardtanh_backward(soc, grad, self, low=-1.0, high=1.0, out=None):
    out = np.full_like(self, 7) if out is None else out
    args = {"gradOutput": grad, "self": self, "min": low, "max": high, "out": out}
    return run(soc, "aclnnHardtanhBackward", "out", **args)


def pad_backward(soc, grad, shape, padding, op="aclnnReflectionPad3dBackward"):
    old = np.full(shape, np.nan, grad.dtype)
    return run(soc, op, "gradInput", gradOutput=grad, self=old, padding=padding, gradInput=old)
