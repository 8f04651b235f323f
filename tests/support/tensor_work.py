"""Random tensors with many ties, and calls that are compared with PyTorch's."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

SHAPES = arrays.array_shapes(min_dims=1, max_dims=4, max_side=4)
# Few distinct values, so that ties are common.
VALUES = st.sampled_from([-2.0, -0.5, 0.0, 1.0, 3.0, np.inf, np.nan])
TENSORS = arrays.arrays(np.float32, SHAPES, elements=VALUES)


def upload(npu, value):
    if isinstance(value, list):
        return [upload(npu, member) for member in value]
    return npu.tensor(value) if isinstance(value, np.ndarray) else value


def run(npu, name, *inputs, like=()):
    """Call an operator whose last parameters are outputs, shaped like these torch tensors."""
    outputs = [npu.empty(tuple(each.shape), each.dtype) for each in like]
    npu.call(name, *(upload(npu, value) for value in inputs), *outputs)
    return [out.numpy() for out in outputs]


def assert_agrees(npu, name, *inputs, want):
    want = want if isinstance(want, tuple) else (want,)
    for got, wanted in zip(run(npu, name, *inputs, like=want), want, strict=True):
        np.testing.assert_allclose(got, wanted.numpy(), rtol=1e-5, atol=1e-6, err_msg=name)


def dims_of(x):
    return st.integers(-x.ndim, x.ndim - 1)
