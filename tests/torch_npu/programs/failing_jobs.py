"""Jobs that would hang on a real cluster. test_distributed.py has what each must say."""

import os
import signal
import threading
import time

import torch
import torch.distributed as dist
from ranks import job


def all_reduce(count=4):
    values = torch.ones(count).npu()
    dist.all_reduce(values)
    return values.sum().item()


def wait_until_rank_0_has_ended():
    while not os.path.exists("0.status"):
        time.sleep(0.05)


def interrupt_soon():
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()


@job(2)
def counts_differ(rank):
    all_reduce(4 + rank)


@job(3)
def a_rank_dies(rank):
    all_reduce()
    if rank == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    all_reduce()


@job(2, HCCL_CONNECT_TIMEOUT="1")
def a_rank_never_joins(rank):
    wait_until_rank_0_has_ended() if rank else all_reduce()


@job(2, HCCL_EXEC_TIMEOUT="1")
def a_rank_misses_hccls_timeout(rank):
    all_reduce()
    wait_until_rank_0_has_ended() if rank else all_reduce()


@job(2, timeout=4)
def a_rank_misses_the_groups_timeout(rank):
    all_reduce()
    wait_until_rank_0_has_ended() if rank else all_reduce()


@job(2)
def ctrl_c_in_a_collective(rank):
    """Each waits in a group that the other is not in."""
    groups = [dist.new_group(), dist.new_group()]
    for group in groups:
        dist.barrier(group)
    interrupt_soon()
    dist.barrier(groups[rank])


@job(2)
def ctrl_c_while_joining(rank):
    if rank:
        wait_until_rank_0_has_ended()
    else:
        interrupt_soon()
        all_reduce()


@job(3, ACLNN_PY_TRACE="1")
def sends_cross(rank):
    if rank:
        received = torch.zeros(2).npu()
        dist.send(received + rank, 3 - rank)
        dist.recv(received, 3 - rank)
        assert received.tolist() == [3 - rank] * 2


@job(2)
def the_last_call_is_never_waited_for(rank):
    all_reduce()
    time.sleep(rank)
    dist.all_reduce(values := torch.ones(1).npu())
    assert not rank or values.item() == 2
