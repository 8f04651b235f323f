"""FSDP2 with a layer of 1 GiB, and small collectives whose results the job needs."""

import os

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed.fsdp import fully_shard

torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("cpu:gloo,npu:hccl")
size = dist.get_world_size()
gathered, total = [None] * size, torch.ones(2, device="npu")
dist.all_gather_object(gathered, "here", dist.new_group(backend="hccl"))
dist.all_reduce(total)
dist.all_reduce(torch.ones(2))
dist.barrier(dist.new_group(backend="gloo"))
assert (gathered, total.tolist()) == (["here"] * size, [size] * 2)

model = nn.Sequential(*(nn.Linear(16384, 16384, False, "meta") for _ in range(16)))
for module in (*model, model):
    fully_shard(module)
model.to_empty(device="npu")
model(torch.ones(1, 16384, device="npu")).sum().backward()
dist.all_reduce(torch.ones(2, device="npu").bfloat16(), dist.ReduceOp.PRODUCT)
dist.destroy_process_group()
