"""What a seed and an offset decide."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.layers import run

import aclnn_py as aclnn


@pytest.fixture(scope="module")
def device():
    with aclnn.Device(backend="emulator", soc="950") as device:
        yield device


@given(
    st.tuples(st.integers(0, 2**64 - 1), st.integers(0, 2**64 - 1)),
    st.tuples(st.integers(0, 4), st.integers(0, 4)),
)
def test_a_seed_and_an_offset_name_one_stream(device, state, other):
    assume(state != other)
    first, again, different = (
        run(device, "aclnnInplaceUniform", np.zeros(32), 0.0, 1.0, *each)[0]
        for each in (state, state, other)
    )
    assert first.tolist() == again.tolist()
    assert not set(first) & set(different)


@pytest.mark.parametrize("p", [0.1, 0.5, 0.9])
def test_bernoulli_and_dropout_keep_the_same_elements_on_the_910b(p):
    with aclnn.Device(backend="emulator", soc="910B") as device:
        (kept,) = run(device, "aclnnInplaceBernoulli", np.zeros(300, np.float32), 1 - p, 5, 8)
        (mask,) = run(
            device, "aclnnDropoutGenMaskV2", [300], p, 5, 8, "float32", np.zeros(48, np.uint8)
        )
    assert kept.tolist() == np.unpackbits(mask, bitorder="little")[:300].tolist()


def test_a_state_in_tensors_is_read_when_the_kernel_runs(device):
    seed, base = (device.tensor(np.array([each])) for each in (7, 0))
    out = device.empty((16,), "float32")
    with device.plan("aclnnInplaceUniformTensor", out, 0.0, 1.0, seed, base, 4) as plan:
        for start in (0, 12):
            base.copy_from(np.array([start]))
            plan.run()
            (plain,) = run(
                device, "aclnnInplaceUniform", np.zeros(16, np.float32), 0.0, 1.0, 7, start + 4
            )
            assert out.numpy().tolist() == plain.tolist()
