"""A job with one problem on each line that has a comment, and weights from checkpoints."""

import resource
import sys

import torch
import torch_npu
from safetensors.torch import load_file
from torch import nn

small = torch.ones(4, 4, device="npu")
torch.mm(small.int(), small.int())  # dtype
torch.ones(2**31 + 1, dtype=torch.bool, device="npu").nonzero()  # limit
torch.ones(2**20, dtype=torch.bool, device="npu").nonzero()
for _ in range(3):
    torch.lgamma(small)  # fallback
torch.lgamma(torch.ones(2**30, device="npu"))  # large fallback
small.scatter_reduce(0, small.long(), small, "amax")  # fallback inside a kernel
assert torch.copysign(small, -2.0).sum().item() == -16
small[torch.tensor([7]).npu()].cpu()  # index
torch_npu.npu_mm_all_reduce_base(small.half(), small.half(), "group")  # missing
torch_npu.npu_ciou(small.clone(), small.clone())  # missing graph operator
huge = torch.ones(2**36, device="npu")  # memory
assert not torch.isnan(huge.mean() / 2)  # guess

before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for load, name in ((torch.load, "weights.pt"), (load_file, "weights.safetensors")):
    model = nn.Linear(8192, 8192, bias=False)
    model.load_state_dict(load(f"{sys.argv[1]}/{name}"))
    model.half().npu()
    load(f"{sys.argv[1]}/{name}")["weight"].npu()
load_file(f"{sys.argv[1]}/weights.safetensors")["weight"].to("npu", torch.bfloat16)
print("host KiB:", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
