"""The misuses that only the in-process runtime catches, because it defers work."""

import numpy as np
import pytest
from support.raw import DEVICE_TO_HOST, HOST_TO_DEVICE

from aclnn_py.abi.ffi import ffi
from aclnn_py.emulator.runtime.streams import QUEUE_DEPTH

pytestmark = pytest.mark.npu_emulator

BACKEND = "emulator"
OPERATOR = "aclnnHardtanhBackward"
VALUES = [-2.0, -0.5, 0.5, 2.0]
MASKED = [0.0, -0.5, 0.5, 0.0]


def test_a_read_before_the_synchronise(raw):
    source, target = raw.upload(VALUES), raw.malloc(16)
    assert raw.launch(source, target) == 0
    assert raw.download(source) == VALUES
    raw.refused(raw.try_download(target)[0], OPERATOR, "before a synchronise", "out")
    assert raw.aclrtSynchronizeStream(0) == 0
    assert raw.download(target) == MASKED


def test_the_default_stream_does_not_wait_for_others(raw):
    target = raw.malloc(16)
    assert raw.launch(raw.upload(VALUES), target, raw.stream()) == 0
    assert raw.aclrtSynchronizeStream(0) == 0
    raw.refused(raw.try_download(target)[0], OPERATOR)


def test_an_input_overwritten_while_work_is_pending(raw):
    source, host = raw.upload(VALUES), np.zeros(4, np.float32)
    assert raw.launch(source, raw.malloc(16)) == 0
    status = raw.aclrtMemcpy(source, 16, host.ctypes.data, 16, HOST_TO_DEVICE)
    raw.refused(status, OPERATOR, "overwritten")
    raw.refused(raw.aclrtMemset(source, 16, 0, 16), OPERATOR, "overwritten")


@pytest.mark.parametrize("which", ["self", "out", "the workspace"])
def test_memory_freed_while_work_is_pending(raw, which):
    source, target = raw.malloc(32), raw.malloc(16)
    input = raw.tensor(source, stride=2)
    size, executor = raw.plan(input, input, raw.tensor(target))
    workspace = raw.malloc(size)
    assert raw.operator.phase_two(workspace, size, executor, 0) == 0
    address = {"self": source, "out": target, "the workspace": workspace}[which]
    raw.refused(raw.aclrtFree(address), OPERATOR, "freed", which)


def test_a_launch_on_freed_memory(raw):
    source = raw.upload(VALUES, owned=False)
    assert raw.aclrtFree(source) == 0
    raw.refused(raw.launch(source, raw.malloc(16)), OPERATOR, "freed")


@pytest.mark.parametrize(
    ("second", "races"),
    [("b>c", True), ("c>a", True), ("c>b", True), ("a>c", False)],
    ids=["read after write", "write after read", "write after write", "two reads"],
)
def test_two_streams_with_no_event(raw, second, races):
    memory = {name: raw.upload(VALUES) for name in "abc"}
    assert raw.launch(memory["a"], memory["b"], raw.stream()) == 0
    status = raw.launch(memory[second[0]], memory[second[2]], raw.stream())
    if races:
        raw.refused(status, OPERATOR, "no event")
    else:
        assert status == 0


def test_two_streams_may_write_separate_parts_of_one_allocation(raw):
    source, target = raw.upload(VALUES), raw.malloc(64)
    assert raw.launch(source, target, raw.stream()) == 0
    assert raw.launch(source, target + 32, raw.stream()) == 0


def test_an_event_orders_only_the_work_before_it_and_through_other_streams(raw):
    streams, events = [raw.stream() for _ in range(3)], [raw.event(), raw.event()]
    source, early, late, target = raw.upload(VALUES), *(raw.malloc(16) for _ in range(3))
    assert raw.launch(source, early, streams[0]) == 0
    for index, event in enumerate(events):
        assert raw.aclrtRecordEvent(event, streams[index]) == 0
        assert raw.aclrtStreamWaitEvent(streams[index + 1], event) == 0
    assert raw.launch(source, late, streams[0]) == 0
    raw.refused(raw.launch(late, target, streams[2]), "no event")
    assert raw.launch(early, target, streams[2]) == 0
    assert raw.aclrtSynchronizeStream(streams[2]) == 0
    assert raw.download(target) == MASKED


def test_polling_finishes_but_not_at_once(raw):
    stream, target, status = raw.stream(), raw.malloc(16), ffi.new("int*")
    assert raw.launch(raw.upload(VALUES), target, stream) == 0
    answers = []
    for _ in range(2):
        assert raw.aclrtStreamQuery(stream, status) == 0
        answers.append(status[0])
    assert answers == [1, 0]
    assert raw.download(target) == MASKED


def test_a_copy_to_pinned_memory_is_deferred(raw):
    pinned = raw.make("aclrtMallocHost", 16, undo="aclrtFreeHost")
    host = np.frombuffer(ffi.buffer(ffi.cast("char*", pinned), 16), np.float32)
    assert raw.aclrtMemcpyAsync(pinned, 16, raw.upload(VALUES), 16, DEVICE_TO_HOST, 0) == 0
    assert np.isnan(host).all()
    assert raw.aclrtSynchronizeStream(0) == 0
    assert host.tolist() == VALUES


def test_a_stream_destroyed_with_pending_work(raw):
    stream = raw.stream()
    assert raw.launch(raw.upload(VALUES), raw.malloc(16), stream) == 0
    raw.refused(raw.aclrtDestroyStream(stream), "pending")


def test_memory_of_another_device(raw):
    assert raw.aclrtSetDevice(1) == 0
    source = raw.upload(VALUES)
    assert raw.aclrtSetDevice(0) == 0
    raw.refused(raw.launch(source, raw.malloc(16)), OPERATOR, "on device 1")


def test_a_full_queue_runs_its_oldest_work(raw):
    source, first, other = raw.upload(VALUES), raw.malloc(16), raw.malloc(16)
    assert raw.launch(source, first) == 0
    for _ in range(QUEUE_DEPTH):
        assert raw.aclrtMemsetAsync(other, 16, 0, 16, 0) == 0
    assert raw.download(first) == MASKED


def test_reuse_must_be_asked_for_straight_after_phase_one(raw):
    tensor = raw.tensor(raw.upload(VALUES))
    executors = [raw.plan(tensor, tensor, tensor, bound)[1] for bound in (0.123, 0.456)]
    assert [raw.aclSetAclOpExecutorRepeatable(each) for each in executors] == [561000, 0]
    assert "straight after" in raw.error_text()
    assert [raw.aclDestroyAclOpExecutor(each) for each in executors] == [0, 0]


def test_what_the_runtime_refuses_below_the_acl_layer_is_107000(raw):
    host = np.zeros(16, np.uint8)
    assert raw.aclrtMemcpy(raw.malloc(16), 8, host.ctypes.data, 16, HOST_TO_DEVICE) == 107000
    assert raw.aclrtCreateEventExWithFlag(ffi.new("uintptr_t*"), 0) == 107000
    raw.error_text()
