"""A stock Llama at full size, with random weights, for `aclnn-py preflight` or for real cards.

aclnn-py preflight --soc Ascend910B4 -- python examples/torch_npu_llama.py 7B train
aclnn-py preflight --world-size 64 -- python examples/torch_npu_llama.py 70B fsdp
"""

import os
import sys

import torch
import torch.distributed as dist
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard
from transformers import AutoModelForCausalLM, LlamaConfig

SIZES = {
    "7B": LlamaConfig(),
    "70B": LlamaConfig(
        hidden_size=8192,
        intermediate_size=28672,
        num_hidden_layers=80,
        num_attention_heads=64,
        num_key_value_heads=8,
    ),
}


def infer(config):
    model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).npu()
    prompt = torch.randint(config.vocab_size, (1, 1024)).npu()
    model.generate(prompt, max_new_tokens=4)


def train(config):
    with torch.device("npu"):
        model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    take_steps(model)


def fsdp(config):
    torch.npu.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("hccl")
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config)
    model.gradient_checkpointing_enable()
    for module in (*model.model.layers, model):
        fully_shard(module, mp_policy=MixedPrecisionPolicy(torch.bfloat16, torch.float32))
    model.to_empty(device="npu").init_weights()
    take_steps(model)
    dist.destroy_process_group()


def take_steps(model):
    """Two, since the optimizer's state is there only from the first step on."""
    optimizer = torch.optim.AdamW(model.parameters())
    for _ in range(2):
        tokens = torch.randint(model.config.vocab_size, (1, 2048)).npu()
        loss = model(tokens, labels=tokens, use_cache=False).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"loss {loss.item():.3f}")


if __name__ == "__main__":
    size, job = sys.argv[1:]
    {"infer": infer, "train": train, "fsdp": fsdp}[job](SIZES[size])
