"""Ways to train on several cards. Each runs on "npu" and on "cpu", and the losses must agree."""

import contextlib
import functools

import torch
import torch._dynamo  # optimizers import it, which each rank would do for itself
import torch.distributed as dist
import torch.distributed.checkpoint as checkpoint
import torch.distributed.nn.functional as differentiable
import transformers
from ranks import job
from torch import nn
from torch.distributed import pipelining
from torch.distributed.checkpoint.state_dict import get_model_state_dict
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import FullyShardedDataParallel, fully_shard
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module
from torch.nn.functional import mse_loss
from torch.nn.parallel import DistributedDataParallel
from transformers import LlamaForCausalLM, Trainer

STEPS = 3
BOTH = "cpu:gloo,npu:hccl"


def on_both(ranks):
    def declare(losses_on):
        @job(ranks, BOTH)
        @functools.wraps(losses_on)
        def compare(rank):
            on_npu, on_cpu = (losses_on(rank, device) for device in ("npu", "cpu"))
            print(on_npu, on_cpu)
            assert len(set(on_cpu)) > 1
            torch.testing.assert_close(on_npu, on_cpu, rtol=1e-5, atol=1e-6)
            dist.destroy_process_group()

        return compare

    return declare


def network(device):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(8, 64), nn.Tanh(), nn.Linear(64, 8)).to(device)


def batch(seed, device):
    return torch.randn(2, 4, 8, generator=torch.Generator().manual_seed(seed)).to(device).unbind()


def train(model, seed, device, first_half=None):
    optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.2, foreach=False), []
    for step in range(STEPS):
        optimizer.zero_grad()
        inputs, targets = batch(10 * seed + step, device)
        with first_half() if first_half else contextlib.nullcontext():
            mse_loss(model(targets), inputs).backward()
        loss = mse_loss(model(inputs), targets)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


@on_both(3)
def ddp(rank, device):
    plain = DistributedDataParallel(network(device), bucket_cap_mb=0.001)
    accumulating = DistributedDataParallel(network(device))
    partly_used = network(device)
    partly_used.unused = nn.Parameter(torch.ones(3, device=device))
    partly_used = DistributedDataParallel(partly_used, find_unused_parameters=True)
    losses = train(plain, rank, device) + train(partly_used, rank, device)
    return losses + train(accumulating, rank, device, accumulating.no_sync)


@on_both(2)
def fsdp(rank, device):
    place = torch.device(device, rank) if device == "npu" else torch.device(device)
    return train(FullyShardedDataParallel(network(device), device_id=place), rank, device)


@on_both(2)
def fsdp2(rank, device):
    model, mesh = network(device), init_device_mesh(device, (2,))
    fully_shard(model[0], mesh=mesh)
    return train(fully_shard(model, mesh=mesh), rank, device)


@on_both(4)
def tensor_and_data_parallel(rank, device):
    mesh = init_device_mesh(device, (2, 2), mesh_dim_names=("data", "tensor"))
    plan = {"0": ColwiseParallel(), "2": RowwiseParallel()}
    model = parallelize_module(network(device), mesh["tensor"], plan)
    return train(fully_shard(model, mesh=mesh["data"]), mesh["data"].get_local_rank(), device)


@on_both(2)
def pipeline(rank, device):
    part = network(device)
    stage = pipelining.PipelineStage(part, rank, 2, torch.empty(0, device=device).device)
    schedule = pipelining.Schedule1F1B(stage, 4, loss_fn=mse_loss)
    optimizer, losses = torch.optim.SGD(part.parameters(), lr=0.2), []
    for step in range(STEPS):
        optimizer.zero_grad()
        inputs, targets = batch(step, device)
        if rank == 0:
            schedule.step(inputs)
        else:
            schedule.step(target=targets, losses=losses)
        optimizer.step()
    return [each.item() for each in (*losses, *part[0].bias[:2])]


class Experts(nn.Module):
    """Each rank has one expert, and each row goes to the one that its largest feature names."""

    def __init__(self, rank, device):
        super().__init__()
        self.expert = network(device)
        self.expert[0].bias.data += rank

    def forward(self, rows):
        choices = rows[:, : dist.get_world_size()].argmax(1)
        order = choices.float().argsort(stable=True)
        given = torch.stack([(choices == peer).sum() for peer in range(dist.get_world_size())])
        dist.all_to_all_single(taken := torch.empty_like(given), given)

        def swapped(values, given, taken):
            out = values.new_empty(sum(taken), 8)
            return differentiable.all_to_all_single(out, values, taken, given)

        given, taken = given.tolist(), taken.tolist()
        results = swapped(self.expert(swapped(rows[order], given, taken)), taken, given)
        return results[order.float().argsort()]


@on_both(3)
def expert_parallel(rank, device):
    return train(Experts(rank, device), rank, device)


@job(2)
def sync_batch_norm(rank):
    """It has no form for the CPU, where a plain one on the whole batch is the same."""
    torch.manual_seed(0)
    inputs, targets = torch.randn(2, 8, 8)
    found = []
    for device, kind in (("npu", nn.SyncBatchNorm), ("cpu", nn.BatchNorm1d)):
        model = nn.Sequential(network(device), kind(8, device=device))
        rows = slice(4 * rank, 4 * rank + 4) if device == "npu" else slice(None)
        trained = DistributedDataParallel(model) if device == "npu" else model
        optimizer = torch.optim.SGD(model.parameters(), lr=0.2)
        for _ in range(STEPS):
            optimizer.zero_grad()
            mse_loss(trained(inputs[rows].to(device)), targets[rows].to(device)).backward()
            optimizer.step()
        found.append({name: value.cpu() for name, value in model.state_dict().items()})
    torch.testing.assert_close(*found, rtol=1e-4, atol=1e-5)


@job(2, BOTH)
def checkpoint_from_two_ranks_to_one(rank):
    model = fully_shard(network("npu"), mesh=init_device_mesh("npu", (2,)))
    train(model, rank, "npu")
    checkpoint.save(get_model_state_dict(model), checkpoint_id="saved")
    on_cpu = DistributedDataParallel(network("cpu"))
    train(on_cpu, rank, "cpu")
    dist.destroy_process_group()
    alone = network("npu").state_dict()
    checkpoint.load(alone, checkpoint_id="saved")
    torch.testing.assert_close(alone, on_cpu.module.state_dict(), check_device=False)


def trainer_losses(use_cpu):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    model = LlamaForCausalLM(transformers.LlamaConfig(vocab_size=32, num_hidden_layers=1, **sizes))
    rows = [{"input_ids": row, "labels": row} for row in torch.randint(32, (12, 6))]
    arguments = transformers.TrainingArguments(
        "trained",
        use_cpu=use_cpu,
        max_steps=STEPS,
        per_device_train_batch_size=2,
        learning_rate=0.01,
        logging_steps=1,
        save_strategy="no",
        disable_tqdm=True,
    )
    trainer = Trainer(model, arguments, train_dataset=rows)
    trainer.train()
    assert (model.device.type == "cpu", arguments.world_size) == (use_cpu, 2)
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


@job(2, "gloo", MASTER_ADDR="127.0.0.1", LOCAL_WORLD_SIZE="2")
def trainer_on_the_cpu(rank):
    torch.save(trainer_losses(use_cpu=True), f"{rank}.pt")


@job(2)
def trainer(rank):
    on_cpu = torch.load(f"../trainer_on_the_cpu/{rank}.pt")
    assert len(on_cpu) == STEPS
    torch.testing.assert_close(trainer_losses(use_cpu=False), on_cpu, rtol=1e-4, atol=1e-4)


@job(3)
def overlap_that_a_chip_allows(rank):
    groups = [dist.new_group(), dist.new_group()]
    for group in (*groups, None):  # a group's first call waits for the others, on a chip too
        dist.barrier(group)
    values = [torch.full((600,), rank + 1.0).npu() for _ in groups]
    turns = list(zip(values, groups, strict=True))[:: 1 if rank else -1]
    # The division for the mean is a kernel that follows the collective.
    works = [dist.all_reduce(x, dist.ReduceOp.AVG, group, async_op=True) for x, group in turns]
    for work in works:
        work.wait()
    assert torch.cat(values).unique().tolist() == [2]

    store = dist.FileStore("signal", 3)
    if rank:
        store.wait(["rank 0 has gone on"])
    dist.all_reduce(values[0])
    doubled = (values[0] * 2).clone()
    store.set("rank 0 has gone on", "")
    assert doubled.unique().tolist() == [12]

    ring = [(dist.irecv, values[1], (rank - 1) % 3), (dist.isend, doubled + rank, (rank + 1) % 3)]
    for work in dist.batch_isend_irecv([dist.P2POp(*each) for each in ring]):
        work.wait()
    assert values[1].unique().tolist() == [12 + (rank - 1) % 3]
    dist.all_gather_object(names := [None] * 3, "x" * rank)
    assert names == ["", "x", "xx"]


@job(2)
def a_captured_collective(rank):
    x = torch.zeros(4, device="npu")
    dist.all_reduce(x)  # the communicator cannot be made in a capture
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = x * 2
        dist.all_reduce(y)
        y += 1
    for step in range(STEPS):
        x.fill_(step + rank)
        graph.replay()
        assert y.tolist() == [2 * step + 2 * (step + 1) + 1] * 4
    dist.destroy_process_group()
