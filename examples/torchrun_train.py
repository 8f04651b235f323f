"""Trains one model on several cards, and checks it against one process on the CPU.

Nothing here knows of the emulator. Without a server, run it as:

    aclnn-py emulate --devices 4 -- torchrun --nproc-per-node 4 examples/torchrun_train.py
"""

import copy
import os

import torch
import torch.distributed as dist
import torch_npu  # noqa: F401
from torch import nn

STEPS = 10


def train(model, inputs, targets):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = nn.functional.mse_loss(model(inputs), targets)
        loss.backward()
        optimizer.step()
    return loss.detach()


def main():
    torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("hccl")
    rank, size = dist.get_rank(), dist.get_world_size()
    torch.manual_seed(0)
    inputs, targets = torch.randn(8 * size, 16), torch.randn(8 * size, 4)
    model = nn.Sequential(nn.Linear(16, 32), nn.Tanh(), nn.Linear(32, 4))

    replica = nn.parallel.DistributedDataParallel(copy.deepcopy(model).npu())
    loss = train(replica, inputs.chunk(size)[rank].npu(), targets.chunk(size)[rank].npu())
    dist.all_reduce(loss, dist.ReduceOp.AVG)
    on_cpu = train(model, inputs, targets).item()
    if rank == 0:
        print(f"loss on {size} cards: {loss.item():.5f}; on the CPU: {on_cpu:.5f}")
    assert abs(loss.item() - on_cpu) < 1e-5
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
