"""What a torch_npu program meets at the emulator's edges: refusals, faults, memory and streams."""

import contextlib
import os
import signal
import sys

import pytest
import torch
import torch.distributed
import torch.nn.functional as F
import torch_npu
from support.custom_operators import declaration
from support.emulate import live_objects

from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.emulator import register, unregister
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import find_operator

SINKHORN_GRADIENT = declaration(
    "aclnnMhcSinkhornBackward",
    "const aclTensor* grad, const aclTensor* norm, const aclTensor* sum, aclTensor* out",
)


@pytest.fixture(autouse=True)
def _later_calls_work():
    yield
    assert F.hardtanh(torch.tensor([-3.0, 0.5]).npu()).tolist() == [-1, 0.5]


@pytest.fixture
def replace_backward():
    """Makes a function the emulation of aclnnHardtanhBackward, for one test."""
    yield lambda action: register("aclnnHardtanhBackward")(lambda *arguments: action())
    unregister("aclnnHardtanhBackward")


def hardtanh_backward():
    x = torch.ones(3).npu()
    return torch.ops.aten.hardtanh_backward(x, x, -1, 1)


def test_a_call_that_the_chip_refuses_raises_our_message():
    x = torch.ones(1, 1, 4, 4, dtype=torch.int32).npu()
    with pytest.raises(RuntimeError, match=r"(?s)aclnnConvolution.*161002.*input is int32"):
        F.conv2d(x, x)


def test_a_refusal_on_the_autograd_thread_raises_too(replace_backward):
    def refuse(*arguments):
        raise ValueError("not today")

    register("aclnnHardtanhBackward", check=refuse)(lambda *arguments: None)
    with pytest.raises(RuntimeError, match="not today"):
        F.hardtanh(torch.ones(3).npu().requires_grad_()).sum().backward()


def test_a_missing_operator_is_named_and_can_be_registered_on_the_spot():
    name = "aclnnMhcSinkhornBackward"
    assert not find_operator(name), "this test needs an operator that is not emulated"
    x = torch.tensor([[1.0, 2.0]]).npu()
    with pytest.raises(RuntimeError, match=rf"{name} is not emulated.*emulator\.register"):
        torch.ops.npu.npu_mhc_sinkhorn_backward(x, x, x)

    @register(name, declaration=SINKHORN_GRADIENT)
    def gradient(grad, norm, total, out):
        out[...] = grad * norm + total

    try:
        assert torch.ops.npu.npu_mhc_sinkhorn_backward(x, x, x).tolist() == [[2, 6]]
    finally:
        unregister(name)


def test_a_graph_operator_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    boxes = torch.ones(2, 4).npu()
    with pytest.raises(RuntimeError, match="Iou"):
        torch_npu.npu_iou(boxes, boxes)


def test_hccl_with_one_rank(tmp_path):
    torch.distributed.init_process_group("hccl", f"file://{tmp_path}/store", rank=0, world_size=1)
    try:
        gathered = torch.zeros(2).npu()
        torch.distributed.all_gather_into_tensor(gathered, torch.ones(2).npu())
        assert gathered.tolist() == [1, 1]
    finally:
        torch.distributed.destroy_process_group()


def test_an_exception_in_an_emulation_raises_with_its_place(replace_backward):
    replace_backward(lambda: 1 / 0)
    with pytest.raises(RuntimeError, match=r"(?s)ZeroDivisionError.*test_torch_npu_runtime\.py"):
        hardtanh_backward()


@pytest.fixture
def press_ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_is_raised_when_the_operator_has_finished(replace_backward, press_ctrl_c):
    steps = []
    replace_backward(lambda: steps.extend([press_ctrl_c(), "finished"]))
    with pytest.raises(KeyboardInterrupt) as caught:
        hardtanh_backward()
    assert steps[-1] == "finished"
    assert caught.value.__context__ is None


def test_a_second_ctrl_c_stops_the_operator_and_the_program(replace_backward, press_ctrl_c):
    def ignore_failures():
        for _ in range(3):
            with contextlib.suppress(RuntimeError):
                hardtanh_backward()

    steps = []
    replace_backward(lambda: steps.extend([press_ctrl_c(), press_ctrl_c(), "finished"]))
    with pytest.raises(KeyboardInterrupt):
        ignore_failures()
    assert steps == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("in_phase_one", [True, False])
def test_a_handler_may_exit_when_the_operator_has_finished(replace_backward, number, in_phase_one):
    def check(*arguments):
        if in_phase_one:
            signal.raise_signal(number)

    def kernel(*arguments):
        if not in_phase_one:
            signal.raise_signal(number)
        steps.append("finished")

    steps = []
    register("aclnnHardtanhBackward", check=check)(kernel)
    before = signal.signal(number, lambda *_: sys.exit(3))
    try:
        with pytest.raises(SystemExit, match="3") as caught:
            hardtanh_backward()
    finally:
        signal.signal(number, before)
    assert (steps, caught.value.__context__) == (["finished"], None)


def test_a_doubt_about_the_chip_points_at_the_users_line(replace_backward):
    replace_backward(lambda: chip_may_differ("doubtful"))
    register("aclnnAbs")(lambda x, out: chip_may_differ("doubtful"))
    try:
        with pytest.warns(ChipMayDifferWarning, match="doubtful") as caught:
            torch.ones(3).npu().abs()
    finally:
        unregister("aclnnAbs")
    assert caught[0].filename == __file__
    with pytest.warns(ChipMayDifferWarning, match="doubtful"):
        F.hardtanh(torch.ones(3).npu().requires_grad_()).sum().backward()


def test_memory_has_the_stated_size_and_fresh_memory_holds_junk():
    total = torch.npu.mem_get_info()[1]
    assert total == int(os.environ["ACLNN_PY_MEMORY"])
    with pytest.raises(RuntimeError, match="NPU out of memory"):
        torch.empty(total + 1, dtype=torch.uint8, device="npu")
    # A new stream has a pool of its own, so this memory cannot have been used before.
    with torch.npu.stream(torch.npu.Stream()):
        assert torch.empty(3 << 20, device="npu").cpu().isnan().all()


def test_streams_events_and_pinned_copies():
    start, end = (torch.npu.Event(enable_timing=True) for _ in range(2))
    side = torch.npu.Stream()
    start.record()
    with torch.npu.stream(side):
        doubled = torch.arange(4.0).pin_memory().to("npu", non_blocking=True) * 2
    torch.npu.current_stream().wait_stream(side)
    end.record()
    end.synchronize()
    assert doubled.tolist() == [0, 2, 4, 6]
    assert start.elapsed_time(end) > 0


def test_calls_leave_no_descriptor_and_no_executor():
    x = torch.randn(2, 3, 5, 5).npu().requires_grad_()
    # torch_npu never destroys the descriptors of a call that failed, as earlier ones did.
    before = live_objects()
    torch.cat([F.conv2d(x, x)] * 2).sum().backward()
    assert x[x > 0].shape == x.cpu()[x.cpu() > 0].shape
    changed = {kind for kind, count in live_objects().items() if count != before.get(kind)}
    assert changed <= {"allocations", "events"}
