import asyncio
import contextvars
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import aclnn_py as aclnn
from aclnn_py.abi.ffi import ffi
from aclnn_py.binding.pool import padded_size

VALUES = np.array([-2, -0.5, 0.5, 2], np.float32)
CLAMPED = [-1, -0.5, 0.5, 1]
MIB = 1 << 20


def launch_a_fault(device):
    """An index out of range, which only the kernel can see."""
    indices, out = device.tensor(np.array([9])), device.empty(1, "float32")
    device.call("aclnnIndexSelect", device.tensor(VALUES), 0, indices, out)


@pytest.fixture
def small(emulator):
    emulator.empty_cache()
    used = emulator.memory_info().total - emulator.memory_info().free
    aclnn.emulator.set_memory_size(used + 16 * MIB)
    yield emulator
    aclnn.emulator.set_memory_size(None)


def test_reading_waits_for_the_stream_that_wrote(npu):
    with npu.stream() as stream:
        assert npu.current_stream is stream
        result = aclnn.hardtanh(npu.tensor(VALUES))
    assert npu.current_stream.handle == 0 != stream.handle
    assert result.numpy().tolist() == CLAMPED


def test_two_streams_need_an_event(emulator):
    with emulator.stream() as first:
        middle = aclnn.hardtanh(emulator.tensor(VALUES))
    with emulator.stream() as second:
        with pytest.raises(aclnn.AclError, match=r"aclnnHardtanh reads self.*no event"):
            aclnn.hardtanh(middle)
        second.wait(first.record())
        result = aclnn.hardtanh(middle, 0, 5)
    assert result.numpy().tolist() == [0, 0, 0.5, 1]


def test_events_time_work_and_can_be_polled(npu):
    x, start, end = npu.tensor(VALUES), npu.event(), npu.event()
    with pytest.raises(ValueError, match="not been recorded"):
        end.synchronize()
    start.record()
    aclnn.hardtanh(x)
    end.record()
    assert start.elapsed_time(end) > 0
    assert end.query()
    assert npu.default_stream.query()


def test_a_closed_stream_takes_no_work(npu):
    x = npu.tensor(VALUES)
    with npu.stream() as stream:
        result = aclnn.hardtanh(x)
        stream.close()
        with pytest.raises(ValueError, match="stream is closed"):
            aclnn.hardtanh(x)
    assert result.numpy().tolist() == CLAMPED


def test_dropped_streams_do_not_pile_up(emulator):
    x = emulator.tensor(VALUES)
    for _ in range(200):
        with emulator.stream():
            aclnn.hardtanh(x)
    assert aclnn.emulator.live_objects()["streams"] < 40


def test_a_fault_names_the_pending_launches_and_later_calls_work(emulator):
    x = emulator.tensor(VALUES)
    launch_a_fault(emulator)
    aclnn.hardtanh(x, out=x)
    with pytest.raises(aclnn.AclError, match=r"aclnnIndexSelect, aclnnHardtanh") as caught:
        emulator.synchronize()
    assert caught.value.pending == ("aclnnIndexSelect", "aclnnHardtanh")
    assert caught.value.status == 507035
    assert x.numpy().tolist() == CLAMPED


def test_blocking_pins_a_fault_to_its_call(emulator):
    emulator.blocking = True
    try:
        with pytest.raises(aclnn.AclError) as caught:
            launch_a_fault(emulator)
    finally:
        emulator.blocking = False
    assert caught.value.pending == ("aclnnIndexSelect",)


@pytest.mark.parametrize("nbytes", [1, 32, 449, 480, 481, 512, 12345])
def test_blocks_follow_the_padding_rule(emulator, nbytes):
    before = emulator.memory_info().allocated
    tensor = emulator.empty(nbytes, "uint8")
    assert tensor.address % 64 == 0
    assert emulator.memory_info().allocated - before >= padded_size(nbytes)
    assert padded_size(nbytes) >= -(-nbytes // 32) * 32 + 32


def test_memory_is_reused_in_stream_order(emulator):
    x = emulator.tensor(VALUES)
    address = aclnn.hardtanh(x).address
    with emulator.stream():
        elsewhere = emulator.empty(4, "float32")
    assert elsewhere.address != address
    assert emulator.empty(4, "float32").address == address
    emulator.synchronize()
    with emulator.stream():
        assert emulator.empty(4, "float32").address == address


def test_dropped_inputs_and_workspaces_survive_until_their_work_has_run(emulator):
    result = aclnn.hardtanh(emulator.tensor(np.repeat(VALUES, 2))[::2])
    others = [emulator.tensor(np.zeros(8, np.float32)) for _ in range(4)]
    assert result.numpy().tolist() == CLAMPED
    assert not any(other.numpy().any() for other in others)


def test_nothing_is_held_once_the_work_is_done(emulator):
    before = emulator.memory_info()
    for size in range(1, 6):
        aclnn.hardtanh(emulator.empty((size, MIB // 8), "float32")[:, ::2])
    assert emulator.memory_info().allocated == before.allocated
    emulator.empty_cache()
    assert emulator.memory_info() == before


def test_the_cache_is_freed_before_out_of_memory_is_reported(small):
    aclnn.hardtanh_(small.empty(MIB // 2, "float32"))
    large = small.empty(15 * MIB, "uint8")
    with pytest.raises(aclnn.AclError, match="out of memory") as caught:
        small.empty(2 * MIB, "uint8")
    assert caught.value.status == 207001
    assert large.size == 15 * MIB


def test_no_memory_for_the_workspace_leaves_no_executor(small):
    x = small.tensor(np.ones(MIB // 8, np.float32))[::2]
    filler = small.empty(small.memory_info().free - 2048, "uint8")
    with pytest.raises(aclnn.AclError, match="out of memory"):
        aclnn.hardtanh_(x)
    assert set(aclnn.emulator.live_objects()) == {"allocations"}
    assert filler.size


@pytest.mark.parametrize("size", ["lots", "0", "-1", "1e9", "5 parsecs"])
def test_a_bad_memory_size(size):
    with pytest.raises(ValueError, match="512MiB"):
        aclnn.emulator.set_memory_size(size)


def test_any_thread_may_call(npu):
    x = npu.tensor(VALUES)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: aclnn.hardtanh(x).numpy().tolist()).result() == CLAMPED


def test_the_device_comes_from_the_arguments_and_the_context_is_restored(emulator):
    other = aclnn.Device(1, "emulator", "910B")
    call, cell = emulator._card.context.function, ffi.new("int32_t*")
    x = other.tensor(VALUES)
    assert call("aclrtSetDevice")(0) == 0
    result = aclnn.hardtanh(x)
    assert (result.device, result.numpy().tolist()) == (other, CLAMPED)
    assert (call("aclrtGetDevice")(cell), cell[0]) == (0, 0)
    del x, result
    other.close()


def test_current_and_default_devices(emulator):
    chip_950 = aclnn.Device(backend="emulator", soc="dav_3510")
    seen = []
    with chip_950:
        assert aclnn.current_device().soc == "Ascend950PR_9599"
    assert aclnn.current_device() is emulator
    aclnn.set_default_device(chip_950)
    try:
        look = lambda: seen.append(aclnn.current_device())  # noqa: E731
        thread = threading.Thread(target=contextvars.Context().run, args=(look,))
        thread.start()
        thread.join()
    finally:
        aclnn.set_default_device(None)
    assert seen == [chip_950]


def test_closing_one_device_object_leaves_the_others(emulator):
    twin = aclnn.Device(backend="emulator", soc="910B")
    x, stream = twin.tensor(VALUES), twin.stream()
    twin.close()
    twin.close()
    with pytest.raises(ValueError, match="device is closed"):
        twin.tensor(VALUES)
    with pytest.raises(ValueError, match="stream is closed"):
        stream.synchronize()
    emulator.call("aclnnInplaceHardtanh", x, -1, 1)
    assert x.numpy().tolist() == CLAMPED


def test_a_device_that_does_not_exist():
    with pytest.raises(aclnn.AclError, match="no device 63") as caught:
        aclnn.Device(63, "emulator")
    assert caught.value.status == 107001


def test_faults_on_several_streams_are_all_reported(emulator):
    for _ in range(2):
        with emulator.stream():
            launch_a_fault(emulator)
    with pytest.raises(aclnn.AclError) as caught:
        emulator.synchronize()
    assert str(caught.value).count("index holds 9") == 2


def test_a_stream_is_not_destroyed_under_a_thread_that_waits_for_it(emulator, monkeypatch):
    installation, stream = emulator._card.installation, emulator.stream()
    synchronize, handle = installation.function("aclrtSynchronizeStream"), stream.handle
    closer = threading.Thread(target=stream.close)

    def overtaken(stream_handle):
        if stream_handle == handle and closer.ident is None:
            closer.start()
            closer.join(0.2)
        return synchronize(stream_handle)

    monkeypatch.setitem(installation._functions, "aclrtSynchronizeStream", overtaken)
    emulator.synchronize()
    closer.join()
    with pytest.raises(ValueError, match="closed"):
        stream.query()


def test_blocks_that_end_out_of_order_leave_the_right_stream_and_device(emulator):
    def generator():
        with aclnn.Device(1, "emulator", "910B"), emulator.stream():
            yield

    suspended = generator()
    next(suspended)
    with aclnn.Device(0, "emulator", "950") as device, emulator.stream() as stream:
        suspended.close()
        assert aclnn.current_device() is device
        assert emulator.current_stream is stream
    assert aclnn.current_device() is emulator
    assert emulator.current_stream == emulator.default_stream != stream


def test_each_asyncio_task_has_its_own_stream(emulator):
    async def task():
        with emulator.stream() as stream:
            await asyncio.sleep(0)
            return emulator.current_stream is stream

    async def both():
        return await asyncio.gather(task(), task())

    assert asyncio.run(both()) == [True, True]


def test_streams_and_events_are_not_taken_for_each_other(npu):
    event = npu.event().record()
    with pytest.raises(TypeError, match="stream must be of type Stream, not Event"):
        event.record(event)
    with pytest.raises(TypeError, match="end must be of type Event, not Stream"):
        event.elapsed_time(npu.default_stream)


def faulty_result(device):
    source, index = device.tensor(VALUES), device.tensor(np.array([99]))
    result = device.empty(1, source.dtype)
    device.call("aclnnIndexSelect", source.reshape(-1), 0, index, result)
    return result


def read_after_an_event(device, result):
    event = device.event().record()
    aclnn.hardtanh(result)  # the stream is busy, so the event's wait cannot look
    event.synchronize()
    result.numpy()


def time_it(device, result):
    start, end = device.event().record(), device.event().record()
    aclnn.hardtanh(result)
    start.elapsed_time(end)


def read_through_other_streams(device, result):
    producer = device.default_stream
    for _ in range(2):
        with device.stream() as consumer:
            consumer.wait(producer)
            later = aclnn.hardtanh(result)
        with producer:
            aclnn.hardtanh(device.zeros(1, "float32"))
        producer, result = consumer, later
    result.numpy()


@pytest.mark.parametrize(
    "use",
    [
        lambda device, result: device.event().record().synchronize(),
        read_after_an_event,
        time_it,
        read_through_other_streams,
    ],
)
def test_an_event_does_not_hide_a_fault(emulator, use):
    with pytest.raises(aclnn.AclError, match="507035"):
        use(emulator, faulty_result(emulator))
