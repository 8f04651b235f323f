"""What a chip does to a careless torch_npu program: it stops at a fault, and it copies late."""

import pytest
import torch
import torch.nn.functional as F
import torch_npu


def fault():
    F.embedding(torch.tensor([9]).npu(), torch.ones(4, 2).npu())


def test_a_fault_surfaces_at_the_synchronise():
    fault()
    with pytest.raises(RuntimeError, match=r"(?s)507035.*aclnnEmbedding.*out of range"):
        torch.npu.current_stream().synchronize()


@pytest.mark.parametrize(
    "later",
    [
        lambda x: x + 1,
        lambda x: x[0].item(),
        lambda x: torch.npu.synchronize(),
        lambda x: torch.npu.Stream().synchronize(),
        lambda x: torch.npu.current_stream().record_event().synchronize(),
    ],
)
def test_the_device_keeps_failing_after_a_fault(later):
    x = torch.ones(2).npu()
    fault()
    with pytest.raises(RuntimeError, match="507035"):
        x.cpu()
    with pytest.raises(RuntimeError, match=r"(?s)507035.*aclnnEmbedding.*new process"):
        later(x)


@pytest.mark.parametrize(
    "wait",
    [
        torch.npu.synchronize,
        lambda: torch.npu.current_stream().synchronize(),
        lambda: torch.npu.current_stream().record_event().synchronize(),
        lambda: torch.ones(1, device="npu").item(),
    ],
)
def test_a_copy_to_the_host_arrives_only_with_a_wait(wait):
    x, pinned = torch.rand(64).npu(), torch.zeros(64).pin_memory()
    expected = x.cpu()
    moved = x.to("cpu", non_blocking=True)
    pinned.copy_(x, non_blocking=True)
    x.zero_()
    assert not pinned.any()
    assert not torch.equal(moved, expected)
    wait()
    assert torch.equal(pinned, expected)
    assert torch.equal(moved, expected)


def test_a_copy_to_pageable_memory_is_done_when_it_returns():
    assert torch.zeros(2).copy_(torch.ones(2).npu(), non_blocking=True).tolist() == [1, 1]


def test_swapped_memory_lies_on_the_host_and_serves_operators():
    x = torch.arange(6.0).npu()
    free = torch.npu.mem_get_info()[0]
    swapped = torch_npu.empty_with_swapped_memory([6], dtype=torch.float32, device="npu:0")
    assert torch.npu.mem_get_info()[0] == free
    swapped.fill_(2).mul_(x)
    assert (swapped + 1).tolist() == [1, 3, 5, 7, 9, 11]


@pytest.mark.filterwarnings("error::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize("training", [True, False])
def test_outputs_that_a_layer_does_not_use_draw_no_warning(training):
    layers = torch.nn.Conv2d(2, 2, 1, bias=False), torch.nn.BatchNorm2d(2), torch.nn.RReLU()
    model = torch.nn.Sequential(*layers).train(training).npu()
    model(torch.rand(2, 2, 3, 3).npu()).sum().backward()
    assert layers[0].weight.grad.isfinite().all()
