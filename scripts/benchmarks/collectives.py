"""An all-reduce through torch_npu and the emulated HCCL, against plain Gloo on CPU tensors."""

import math
import os
import tempfile
import time

import torch
import torch.distributed as dist
from measure import Row, emit

RANKS, ROUNDS = 2, 12
# Name, float32 elements, calls in each timing, and the target.
SIZES = [("16 bytes", 4, 100, 3), ("16 MiB", 4 << 20, 3, 2)]


def timed(tensor, calls):
    """The ranks must stay in step, so the number of calls is fixed."""
    start = time.perf_counter()
    for _ in range(calls):
        dist.all_reduce(tensor)
        if tensor.is_npu:
            torch.npu.current_stream().synchronize()
    return (time.perf_counter() - start) / calls


def be_rank(rank, folder):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.set_num_threads(max(torch.get_num_threads() // RANKS, 1))
    torch.npu.set_device(rank)
    dist.init_process_group("cpu:gloo,npu:hccl", f"file://{folder}/s", rank=rank, world_size=RANKS)
    for name, count, calls, limit in SIZES:
        tensors, best = [torch.zeros(count).npu(), torch.zeros(count)], [math.inf] * 2
        for _ in range(ROUNDS):
            best = [min(old, timed(each, calls)) for old, each in zip(best, tensors, strict=True)]
        if rank == 0:
            emit(Row("All-reduce / Gloo", f"{name}, {RANKS} ranks", *best, limit=limit))
    dist.destroy_process_group()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.start_processes(be_rank, (folder,), RANKS, start_method="fork")
