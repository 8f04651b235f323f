"""Makes torch.distributed run the first of many ranks, and wait for none of the others."""

from __future__ import annotations

import functools
import importlib
import os
from collections.abc import Iterator
from typing import Any


def stand_alone(world_size: int) -> None:
    c10d: Any = importlib.import_module("torch.distributed.distributed_c10d")
    launcher: Any = importlib.import_module("torch.distributed.launcher.api")
    new_group, launch = c10d._new_process_group_helper, launcher.launch_agent
    register, has_hccl = c10d.ProcessGroup._register_backend, False
    # torchrun has set it to the number of processes that it started.
    os.environ["WORLD_SIZE"] = str(world_size)

    def rendezvous(url: str, rank: int = -1, size: int = -1, **_: Any) -> Iterator[Any]:
        if max(rank, int(os.environ.get("RANK", 0))) > 0:  # the job has started it by itself
            os._exit(0)
        if size not in (-1, world_size):
            raise ValueError(f"the job asks for {size} ranks, but --world-size is {world_size}")
        yield c10d.torch.distributed.HashStore(), 0, world_size

    @functools.wraps(new_group)
    def without_gloo(
        size: int, rank: int, ranks: Any, backend: str, *rest: Any, **named: Any
    ) -> Any:
        """Gloo would wait for its peers. PyTorch's own stand-in does not."""
        nonlocal has_hccl
        has_hccl = "hccl" in backend
        if "gloo" in backend:
            importlib.import_module("torch.testing._internal.distributed.fake_pg")
            backend = c10d.Backend(backend.replace("gloo", "fake"))
        return new_group(size, rank, ranks, backend, *rest, **named)

    def register_apart(group: Any, device: Any, kind: Any, backend: Any = None) -> None:
        """A group has one backend of each kind, and the stand-in's kind is also HCCL's."""
        if device.type == "cpu" and has_hccl and kind == kind.CUSTOM:
            kind = kind.GLOO
        register(group, device, kind, backend)

    @functools.wraps(launch)
    def launch_one(config: Any, *rest: Any, **named: Any) -> Any:
        config.min_nodes = config.max_nodes = config.nproc_per_node = 1
        config.rdzv_backend, config.rdzv_endpoint, config.max_restarts = "c10d", "localhost:0", 0
        config.local_addr = "localhost"
        return launch(config, *rest, **named)

    c10d.rendezvous, c10d._new_process_group_helper = rendezvous, without_gloo
    c10d.ProcessGroup._register_backend, launcher.launch_agent = register_apart, launch_one
