"""Pairs of calls that hang if the runtime needs the GIL while torch_npu holds one of its locks."""

import faulthandler
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

# Training scripts often begin so. Neither setting may break the emulator.
os.environ["TASK_QUEUE_ENABLE"] = "2"
os.environ["PYTORCH_NPU_ALLOC_CONF"] = "expandable_segments:True"

import torch
import torch.nn.functional as F

SECONDS_EACH = 0.25
x = torch.randn(8, 16).npu()


def operate():
    assert F.hardtanh(x).cpu().abs().max() <= 1


def allocate():
    torch.empty(3 << 20, dtype=torch.uint8, device="npu")
    torch.npu.empty_cache()


def dropout():
    F.dropout(x, 0.5)


def backward_with_a_hook():
    leaf = x.clone().requires_grad_()
    leaf.register_hook(lambda gradient: gradient * 2)
    F.hardtanh(leaf).sum().backward()


def query_an_event():
    event = torch.npu.Event()
    event.record()
    event.query()


def read_the_stream():
    return torch.npu.current_stream().npu_stream


def draw():
    torch.manual_seed(0)
    torch.randn(8, device="npu")


SCENARIOS = [
    (operate, operate),
    (operate, torch.npu.empty_cache),
    (operate, read_the_stream),
    (operate, query_an_event),
    (allocate, torch.npu.memory_allocated),
    (allocate, torch.npu.empty_cache),
    (dropout, torch.npu.memory_allocated),
    (dropout, torch.npu.empty_cache),
    (backward_with_a_hook, allocate),
    (draw, dropout),
]


def repeat(action):
    action()
    end = time.monotonic() + SECONDS_EACH
    while time.monotonic() < end:
        action()


sys.setswitchinterval(1e-5)
for scenario in SCENARIOS:
    # This watchdog needs no GIL. It prints where each thread stands, and ends the process.
    faulthandler.dump_traceback_later(40, exit=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(repeat, scenario))
    print("finished", *(action.__name__ for action in scenario))
