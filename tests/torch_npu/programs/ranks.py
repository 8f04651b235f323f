"""ranks.py FOLDER MODULE [JOB ...]: runs a module's jobs, each on ranks of its own.

The ranks are forked, so that torch is imported once. FOLDER/JOB gets each one's output and status.
"""

import datetime
import faulthandler
import gc
import importlib
import os
import signal
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist

TIME_LIMIT = 120


def be_rank(job, folder, rank):
    log = os.open(folder / f"{rank}.log", os.O_WRONLY | os.O_CREAT)
    for stream in (1, 2):
        os.dup2(log, stream)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.register(signal.SIGALRM, chain=True)
    signal.alarm(TIME_LIMIT)
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(job.ranks))
    os.environ.update(GLOO_SOCKET_IFNAME="lo", **job.variables)
    os.chdir(folder)
    torch.npu.set_device(rank)
    options = {"rank": rank, "world_size": job.ranks}
    timeout = datetime.timedelta(seconds=job.timeout)
    dist.init_process_group(job.backend, f"file://{folder}/store", timeout=timeout, **options)
    job(rank)
    sys.exit()


def main(folder, module, *chosen):
    jobs = vars(importlib.import_module(module))
    gc.freeze()  # or each rank would copy the whole heap as it ends
    for name, job in jobs.items():
        if not hasattr(job, "ranks") or (chosen and name not in chosen):
            continue
        place, children, start = Path(folder, name), [], time.monotonic()
        place.mkdir()
        for rank in range(job.ranks):
            children.append(os.fork())
            if not children[-1]:
                be_rank(job, place, rank)
        for rank, child in enumerate(children):
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            (place / f"{rank}.status").write_text(str(status))
        print(f"{name}: {time.monotonic() - start:.1f} s", flush=True)


def job(ranks, backend="hccl", timeout=TIME_LIMIT, **variables):
    def declare(function):
        vars(function).update(ranks=ranks, backend=backend, timeout=timeout, variables=variables)
        return function

    return declare


if __name__ == "__main__":
    main(*sys.argv[1:])
