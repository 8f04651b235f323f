"""What both emulated runtimes promise at the C ABI. Under `aclnn-py emulate` it tests the C one."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.raw import DEVICE_TO_DEVICE, FLOAT32, HOST_TO_DEVICE, ND

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.abi.ffi import ffi

VALUES = [-2.0, -0.5, 0.5, 2.0]
MASKED = [0.0, -0.5, 0.5, 0.0]
# A bound of its own makes a call one that has not run before.
fresh_bounds = (1 + n / 4096 for n in itertools.count(1))


def in_new_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_a_second_init_is_100002(raw):
    assert raw.aclInit(ffi.NULL) == 100002


def test_the_soc_name_is_a_full_one(raw):
    assert chip_from_soc(ffi.string(raw.aclrtGetSocName()).decode())


def test_a_device_that_does_not_exist(raw):
    assert raw.aclrtSetDevice(raw.backend.device_count) == 107001


def test_a_launch_computes(raw):
    source, target, stream = raw.upload(VALUES), raw.malloc(16), raw.stream()
    assert raw.launch(source, target, stream) == 0
    assert raw.aclrtSynchronizeStream(stream) == 0
    assert raw.download(target) == MASKED


def test_fresh_memory_holds_junk(raw):
    address = raw.malloc(16)
    assert address % 64 == 0
    assert np.isnan(raw.download(address)).all()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda raw: raw.aclrtMalloc(ffi.new("uintptr_t*"), 0, 0),
        lambda raw: raw.aclrtMallocHost(ffi.new("uintptr_t*"), 0),
        lambda raw: raw.aclrtFree(0),
    ],
    ids=["malloc of 0", "host malloc of 0", "free of NULL"],
)
def test_invalid_memory_arguments(raw, misuse):
    assert misuse(raw) == 100000


def test_allocation_fails_past_the_memory_size(raw):
    free, total = ffi.new("size_t*"), ffi.new("size_t*")
    assert raw.aclrtGetMemInfo(1, free, total) == 0
    assert 0 < free[0] <= total[0]
    assert raw.aclrtMalloc(ffi.new("uintptr_t*"), total[0] + 1, 0) == 207001


def test_a_double_free(raw):
    address = raw.malloc(16, owned=False)
    assert raw.aclrtFree(address) == 0
    raw.refused(raw.aclrtFree(address))


@pytest.mark.parametrize(
    ("limit", "count", "kind"),
    [(8, 16, HOST_TO_DEVICE), (4096, 4096, HOST_TO_DEVICE), (16, 16, 99)],
    ids=["past destMax", "past the allocation", "unknown kind"],
)
def test_bad_copies(raw, limit, count, kind):
    host, target = np.zeros(4096, np.uint8), raw.upload(VALUES)
    raw.refused(raw.aclrtMemcpy(target, limit, host.ctypes.data, count, kind))
    assert raw.download(target) == VALUES


def test_queued_copies_and_fills(raw):
    source, target, stream = raw.upload(VALUES), raw.malloc(16), raw.stream()
    assert raw.aclrtMemcpyAsync(target, 16, source, 16, DEVICE_TO_DEVICE, stream) == 0
    assert raw.aclrtMemsetAsync(target, 16, 0, 8, stream) == 0
    assert raw.aclrtSynchronizeStream(stream) == 0
    assert raw.download(target) == [0, 0, *VALUES[2:]]


def test_a_thread_has_no_context_until_it_sets_one(raw):
    tensor = raw.tensor(raw.upload(VALUES))
    context = raw.make("aclrtGetCurrentContext")

    def worker():
        assert raw.aclrtMalloc(ffi.new("uintptr_t*"), 16, 0) == 107002
        assert raw.refused(raw.try_plan(tensor, tensor, tensor)[0], "context") == 107002
        assert raw.aclrtSetCurrentContext(context) == 0
        return raw.aclDestroyAclOpExecutor(raw.plan(tensor, tensor, tensor)[1])

    assert in_new_thread(worker) == 0


def test_a_stream_of_another_context(raw):
    stream, event = raw.stream(), raw.event()
    context = raw.make("aclrtCreateContext", 0)
    assert raw.aclrtRecordEvent(event, stream) == 107003
    assert raw.aclrtDestroyContext(context) == 0


def test_error_text_is_per_thread_and_cleared_by_reading(raw):
    tensor = raw.tensor(raw.upload(VALUES))
    assert raw.try_plan(0, tensor, tensor)[0] == 161001
    assert in_new_thread(raw.error_text) is None
    assert "gradOutput" in raw.error_text()
    assert raw.error_text() is None


def test_events_order_streams_and_time_them(raw):
    first, second, start, done = raw.stream(), raw.stream(), raw.event(), raw.event()
    source, middle, target = raw.upload(VALUES), raw.malloc(16), raw.malloc(16)
    elapsed = ffi.new("float*")
    assert raw.aclrtEventElapsedTime(elapsed, start, done) == 507000
    assert raw.aclrtRecordEvent(start, first) == 0
    assert raw.launch(source, middle, first) == 0
    assert raw.aclrtRecordEvent(done, first) == 0
    assert raw.aclrtStreamWaitEvent(second, done) == 0
    assert raw.launch(middle, target, second) == 0
    assert raw.aclrtSynchronizeStream(second) == 0
    assert raw.download(target) == MASKED
    assert raw.aclrtEventElapsedTime(elapsed, start, done) == 0
    assert elapsed[0] > 0
    event_status, stream_status = ffi.new("int*"), ffi.new("int*", 1)
    assert raw.aclrtQueryEventStatus(done, event_status) == 0
    assert raw.aclrtStreamQuery(second, stream_status) == 0
    assert (event_status[0], stream_status[0]) == (1, 0)


def test_creating_a_descriptor_checks_only_for_null_dims(raw):
    assert raw.tensor(0xBAD, size=1 << 40)
    assert not raw.aclCreateTensor(ffi.NULL, 2, FLOAT32, ffi.NULL, 0, ND, ffi.NULL, 0, 0)


def test_a_double_destroy(raw):
    tensor = raw.tensor(0, owned=False)
    assert raw.aclDestroyTensor(tensor) == 0
    raw.refused(raw.aclDestroyTensor(tensor), "destroyed")
    assert raw.aclDestroyTensor(0) == 0


def test_a_list_destroys_its_members(raw):
    tensor = raw.tensor(0, owned=False)
    tensors = raw.aclCreateTensorList(ffi.new("uintptr_t[]", [tensor]), 1)
    assert raw.aclDestroyTensorList(tensors) == 0
    raw.refused(raw.aclDestroyTensor(tensor), "destroyed")


def test_a_descriptor_destroyed_before_phase_two(raw):
    input, out = raw.tensor(raw.upload(VALUES)), raw.tensor(raw.malloc(16), owned=False)
    planned = raw.plan(input, input, out)
    assert raw.aclDestroyTensor(out) == 0
    raw.refused(raw.run(*planned), "aclnnHardtanhBackward", "out", "destroyed")


@pytest.mark.parametrize(
    ("address", "size", "cause"),
    [
        (lambda raw, host: raw.malloc(16), 4096, "past its allocation"),
        (lambda raw, host: raw.malloc(64) + 2, 4, "misaligned"),
        (lambda raw, host: -host.ctypes.data % 64 + host.ctypes.data, 4, "host"),
        (lambda raw, host: 0, 4, "NULL"),
    ],
    ids=["past the allocation", "misaligned", "host pointer", "NULL"],
)
def test_bad_addresses(raw, address, size, cause):
    host = np.zeros(64, np.float32)
    input, out = raw.tensor(raw.malloc(4 * size), size), raw.tensor(address(raw, host), size)
    raw.refused(raw.run(*raw.plan(input, input, out)), "aclnnHardtanhBackward", "out", cause)


def test_a_tensor_needs_only_the_alignment_of_its_elements(raw):
    source, target = raw.upload([9.0, *VALUES]) + 4, raw.malloc(32) + 12
    assert raw.launch(source, target) == 0
    assert raw.aclrtSynchronizeStream(0) == 0
    assert raw.download(target) == MASKED


def test_freed_memory(raw):
    gone = raw.malloc(16, owned=False)
    assert raw.aclrtFree(gone) == 0
    raw.refused(raw.launch(raw.upload(VALUES), gone), "aclnnHardtanhBackward", "out", "freed")


def test_the_memory_and_the_stream_of_another_device(raw):
    if raw.backend.device_count < 2:
        pytest.skip("there is one device")
    here = raw.upload(VALUES)
    assert raw.aclrtSetDevice(1) == 0
    there, stream = raw.malloc(16), raw.make("aclrtCreateStream")
    assert raw.aclrtSetDevice(0) == 0
    raw.refused(raw.launch(here, there), "aclnnHardtanhBackward", "out is on device 1")
    assert raw.refused(raw.launch(here, here, stream), "another context") == 107003
    assert raw.aclrtSetDevice(1) == raw.aclrtDestroyStream(stream) == 0


def test_a_strided_view_past_its_storage(raw):
    tensor = raw.tensor(raw.malloc(64), stride=2, storage=4)
    assert raw.refused(raw.try_plan(tensor, tensor, tensor)[0], "storage") == 561103


@pytest.mark.parametrize(
    ("allocated", "stated", "status"),
    [(1, 0.5, 161002), (0.5, 1, 161002), (0, 1, 161001)],
    ids=["stated too small", "allocated too small", "NULL"],
)
def test_a_bad_workspace(raw, allocated, stated, status):
    tensor = raw.tensor(raw.malloc(32), stride=2)
    size, executor = raw.plan(tensor, tensor, tensor)
    assert size > 0
    workspace = raw.malloc(int(size * allocated)) if allocated else 0
    outcome = raw.operator.phase_two(workspace, int(size * stated), executor, 0)
    assert raw.refused(outcome, "aclnnHardtanhBackward", "workspace") == status
    raw.refused(raw.aclDestroyAclOpExecutor(executor), "spent")


def test_a_spent_executor(raw):
    tensor = raw.tensor(raw.upload(VALUES))
    planned = raw.plan(tensor, tensor, tensor)
    assert raw.run(*planned) == 0
    raw.refused(raw.run(*planned), "aclnnHardtanhBackward", "spent")
    raw.refused(raw.aclDestroyAclOpExecutor(planned[1]), "spent")


def test_a_repeatable_executor_follows_new_addresses(raw):
    first, second = raw.malloc(16), raw.malloc(16)
    input, out = raw.tensor(raw.upload(VALUES)), raw.tensor(first)
    size, executor = raw.plan(input, input, out, next(fresh_bounds))
    assert raw.aclSetAclOpExecutorRepeatable(executor) == 0
    assert raw.run(size, executor) == 0
    assert raw.aclSetTensorAddr(executor, 2, out, second) == 0
    assert raw.run(size, executor) == 0
    assert raw.aclrtSynchronizeStream(0) == 0
    assert raw.download(first) == raw.download(second) == MASKED
    assert raw.aclDestroyAclOpExecutor(executor) == 0


def test_a_call_that_has_run_is_not_repeatable_and_keeps_its_addresses(raw):
    first, second, bound = raw.malloc(16), raw.upload(VALUES), next(fresh_bounds)
    input, out = raw.tensor(raw.upload(VALUES)), raw.tensor(first)
    assert raw.run(*raw.plan(input, input, raw.tensor(raw.malloc(16)), bound)) == 0
    size, executor = raw.plan(input, input, out, bound)
    assert raw.aclSetAclOpExecutorRepeatable(executor) == 561000
    assert raw.aclSetTensorAddr(executor, 2, out, second) == 0
    assert raw.run(size, executor) == 0
    assert raw.aclrtSynchronizeStream(0) == 0
    assert (raw.download(first), raw.download(second)) == (MASKED, VALUES)


@pytest.fixture
def seen_before(raw):
    """The call of `raw.launch` has run so often that the drop-in libraries answer it in C."""
    for _ in range(3):
        assert raw.launch(raw.upload([0] * 4), raw.malloc(16)) == 0


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        ("destroy", "destroyed before phase two"),
        ("free", "freed"),
        ("short", "past its allocation"),
        ("misalign", "misaligned"),
        ("spend", "spent"),
        ("stream", "stream"),
    ],
)
@pytest.mark.usefixtures("seen_before")
def test_a_call_that_was_seen_before_is_checked_like_a_new_one(raw, misuse, words):
    source = raw.tensor(raw.upload([0.5] * 4))
    memory = raw.malloc(8 if misuse == "short" else 32, owned=misuse != "free")
    out = raw.tensor(memory + (misuse == "misalign"), owned=misuse != "destroy")
    plan = raw.plan(source, source, out)
    if misuse == "destroy":
        assert raw.aclDestroyTensor(out) == 0
    elif misuse == "free":
        assert raw.aclrtFree(memory) == 0
    elif misuse == "spend":
        assert raw.run(*plan) == 0
    raw.refused(raw.run(*plan, raw.event() if misuse == "stream" else 0), words)


@pytest.mark.usefixtures("seen_before")
def test_a_call_that_was_seen_before_has_its_own_memory_and_numbers(raw):
    for bound, expected in [(1, [0.5, 0, 0, 0])] * 3 + [(2.5, [0.5, 1, 2, 0])] * 3:
        source, target = raw.tensor(raw.upload([0.5, 1, 2, 3])), raw.malloc(16)
        assert raw.run(*raw.plan(source, source, raw.tensor(target), bound)) == 0
        assert raw.aclrtSynchronizeStream(0) == 0
        assert raw.download(target) == expected
