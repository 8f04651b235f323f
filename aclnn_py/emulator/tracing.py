"""The lines of `--trace`."""

from __future__ import annotations

import os
import sys


def is_on() -> bool:
    return os.environ.get("ACLNN_PY_TRACE", "").strip() not in ("", "0")


def job_rank() -> int | None:
    """This process's rank in a distributed job, by torch.distributed or by its launcher."""
    distributed = sys.modules.get("torch.distributed")
    if hasattr(distributed, "is_initialized") and distributed and distributed.is_initialized():
        return int(distributed.get_rank())
    texts = (os.environ.get(name, "") for name in ("RANK", "OMPI_COMM_WORLD_RANK"))
    return next((int(text) for text in texts if text.isdecimal()), None)


def log(line: str) -> None:
    rank = job_rank()
    # One write, so that the lines of several ranks do not mix.
    sys.stderr.write(f"[aclnn-py] {'' if rank is None else f'[rank {rank}] '}{line}\n")
    sys.stderr.flush()
