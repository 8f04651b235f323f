import gc

import numpy as np
import pytest


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "bool", "complex64"])
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 5)])
def test_copies_through_pinned_arrays(npu, shape, dtype):
    sent, received = npu.empty_pinned(shape, dtype), npu.empty_pinned(shape, dtype)
    sent[...] = np.arange(1, sent.size + 1).reshape(shape)
    received[...] = 0
    assert npu.tensor(sent).numpy(out=received) is received
    assert (received.shape, received.dtype.name) == (shape, dtype)
    assert received.tobytes() == sent.tobytes()


def test_the_memory_lives_as_long_as_any_view(npu, monkeypatch):
    context, freed = npu._card.context, []
    call = context.call
    monkeypatch.setattr(context, "call", lambda *row: (freed.append(row), call(*row)))
    view = npu.empty_pinned(8, "int32")[2:]
    release = ("aclrtFreeHost", view.ctypes.data - 8)
    npu.synchronize()
    assert release not in freed
    del view
    gc.collect()
    npu.synchronize()
    assert freed.count(release) == 1


def test_out_may_be_strided_on_either_side(npu):
    values = np.arange(6, dtype=np.int32).reshape(2, 3)
    out = np.zeros((3, 4), np.int32)
    npu.tensor(values).transpose().numpy(out=out[:, ::2])
    assert out.tolist() == [[0, 0, 3, 0], [1, 0, 4, 0], [2, 0, 5, 0]]


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        (np.zeros(3), TypeError, "float64"),
        (np.zeros(3, ">i4"), TypeError, ">i4"),
        ([0, 0, 0], TypeError, "list"),
        (np.zeros(4, np.int32), ValueError, r"\(4,\)"),
        (np.broadcast_to(np.int32(0), 3), ValueError, "read-only"),
    ],
)
def test_a_wrong_out_is_refused_untouched(npu, out, error, message):
    with pytest.raises(error, match=message):
        npu.tensor(np.ones(3, np.int32)).numpy(out=out)
    assert not np.any(out)
