"""Activates the emulator with no launcher, and uses it from every kind of child process."""

import multiprocessing
import sys
import tempfile
from pathlib import Path

from aclnn_py.emulator import activate

PLUGIN = """
import torch
from aclnn_py.emulator import register

@register("aclnnHardtanh")
def seven(x, low, high, out):
    out[...] = 7
"""


def report(label, device="npu"):
    import torch

    result = torch.nn.functional.hardtanh(torch.zeros(2).npu().to(device))
    print(label, torch.npu.get_device_name(), result.npu(0).tolist(), flush=True)


def main():
    import torch

    # torch_npu refuses a child that was forked after its first use of a device.
    for method in ("fork", "spawn"):
        child = multiprocessing.get_context(method).Process(target=report, args=[method])
        child.start()
        child.join()
    report("two devices", "npu:1")
    loader = torch.utils.data.DataLoader(torch.zeros(4), 2, num_workers=2, pin_memory=True)
    batches = [torch.nn.functional.hardtanh(batch.npu()) for batch in loader]
    print("workers", torch.cat(batches).tolist())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sevens.py").write_text(PLUGIN)
        activate(sys.argv[1], devices=2, plugins=[f"{folder}/sevens.py"])
        main()
