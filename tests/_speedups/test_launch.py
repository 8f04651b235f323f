"""A repeated call skips the function's work, and must still do what the function would."""

import threading
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aclnn_py as aclnn
from aclnn_py import functional as F
from aclnn_py.binding import prepared
from aclnn_py.functional import catalog

X = np.arange(6, dtype=np.float32).reshape(2, 3)
IN_C = prepared._launch_in_c


@pytest.fixture(params=["python", "c"])
def device(request, npu, monkeypatch):
    if request.param == "python":
        monkeypatch.setattr(prepared, "_launch_in_c", None)
    elif IN_C is None:
        pytest.skip("the C extension is not in use")
    catalog._forget_calls()
    return npu


def test_a_repeat_skips_the_work_and_uses_its_own_memory(device, monkeypatch):
    def results(x):
        out = device.empty(x.shape, x.dtype)
        assert F.add(x, x, alpha=2, out=out) is out
        joined, normed = F.cat([x, out, x]), F.layer_norm(x, [3])
        found = joined, normed.mean_out, F.foreach_neg([x, out])[1], F.inplace_muls(x.copy(), 2)
        return [each.numpy().tolist() for each in found]

    def expected(x):
        found = np.concatenate([x, 3 * x, x]), x.mean(1, keepdims=True), -3 * x, 2 * x
        return [each.tolist() for each in found]

    first = device.tensor(X)
    assert results(first) == expected(X)
    monkeypatch.setattr(catalog, "call_operator", None)
    assert results(device.tensor(X + 6)) == expected(X + 6)
    assert first.numpy().tolist() == X.tolist()


def test_values_that_python_takes_as_equal_are_told_apart(device):
    ones, flags = device.full(2, 1, "int32"), device.full(2, 1, "float32")
    for _ in range(2):
        assert [F.muls(ones, each).dtype.name for each in (1, 1.0)] == ["int32", "float32"]
        signs = [np.signbit(F.muls(flags, each).numpy()[0]) for each in (0.0, -0.0, 0)]
        assert signs == [False, True, False]


def test_a_list_that_has_changed_is_read_again(device):
    x, dims = device.tensor(X), [0]
    assert F.reduce_sum(x, dims).shape == (3,)
    dims[0] = 1
    assert F.reduce_sum(x, dims).shape == (2,)


def test_views_that_come_to_overlap_are_not_taken_for_separate_ones(device):
    ones = np.ones(8, np.float32)
    aclnn.hardtanh(device.tensor(ones)[:-1], 0, 9, out=device.tensor(ones)[1:])
    for _ in range(2):
        x = device.tensor(np.arange(8, dtype=np.float32))
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            aclnn.hardtanh(x[:-1], 0, 9, out=x[1:])
        assert x.numpy().tolist() == [0, 0, 1, 2, 3, 4, 5, 6]


def test_a_repeat_goes_to_the_current_stream_from_any_thread(device):
    x = device.tensor(X)
    results = [F.neg(x.T)]

    def work():
        with device.stream():
            results.append(F.neg(x.T))  # a view, so it needs a workspace

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert [each.numpy().tolist() for each in results] == [(-X.T).tolist()] * 2


@pytest.mark.npu_emulator
def test_a_repeat_warns_and_is_refused_like_the_first(device):
    outcomes = iter([None, "warn", "warn", "refuse"])

    def check(*arguments):
        from aclnn_py.operators.kit.refusal import chip_may_differ

        outcome = next(outcomes)
        if outcome == "warn":
            chip_may_differ("doubtful")
        elif outcome:
            raise ValueError("not today")

    x = device.tensor(X)
    aclnn.emulator.register("aclnnNeg", check=check)(lambda x, out: out.fill(1))
    try:
        F.neg(x)
        with pytest.warns(aclnn.ChipMayDifferWarning, match="doubtful") as caught:
            F.neg(x)
        assert caught[0].filename == __file__
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            with pytest.raises(aclnn.ChipMayDifferWarning):
                F.neg(x)
        with pytest.raises(aclnn.AclError, match=r"aclnnNeg refused.*not today"):
            F.neg(x)
        device.synchronize()
        assert set(aclnn.emulator.live_objects(device.soc)) <= {"allocations", "streams", "events"}
    finally:
        aclnn.emulator.unregister("aclnnNeg")


LEAVES = st.sampled_from([None, True, 1, 2**70, 1.0, 0.0, -0.0, "a", b"a", np.float16, X, 1j])
TENSORS = st.builds(slice, st.integers(0, 4))
VALUES = st.recursive(LEAVES | TENSORS | TENSORS, lambda v: st.lists(v, max_size=3) | st.tuples(v))


@pytest.mark.skipif(prepared.survey is prepared.survey_in_python, reason="no C extension")
@given(st.lists(VALUES, max_size=4), st.dictionaries(st.sampled_from("ab"), VALUES, max_size=2))
def test_c_and_python_give_one_key(args, kwargs):
    device, other = (aclnn.Device(backend="emulator", soc=soc) for soc in ("910B", "950"))
    x = device.empty(4, "f32")
    tensors = x, x[1:], device.empty(4, "f32"), device.empty(0, "i8"), other.empty(4, "f32")

    def real(value):
        if isinstance(value, list | tuple):
            return type(value)(map(real, value))
        return tensors[value.stop] if isinstance(value, slice) else value

    call = tuple(real(args)), {name: real(value) for name, value in kwargs.items()}
    (key, found), (wanted, listed) = prepared.survey(*call), prepared.survey_in_python(*call)
    assert key == wanted
    assert key is None or found == listed


def test_a_list_that_holds_itself_has_no_key(npu):
    endless = [npu.empty(1, "f32")]
    endless.append(endless)
    assert prepared.survey((endless,), {})[0] is prepared.survey_in_python([endless], {})[0] is None
