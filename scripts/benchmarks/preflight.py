"""Three large jobs under `aclnn-py preflight`, against the time and memory that it may take."""

import json
import os
import subprocess
import sys
from pathlib import Path

from measure import Row, emit

JOB = Path(__file__).parents[2] / "examples/torch_npu_llama.py"
# Preflight's options, the job's, whether it fits, and the limits in CPU seconds and in bytes.
JOBS = {
    "7B inference fits a 910B4": ("--soc Ascend910B4", "7B infer", True, 60, 3e9),
    "7B AdamW training does not": ("--soc Ascend910B4", "7B train", False, 60, 3e9),
    "70B FSDP2 on 64 ranks fits a 910B2": (
        "--soc 910B --world-size 64",
        "70B fsdp",
        True,
        300,
        4e9,
    ),
}

if __name__ == "__main__":
    os.environ.pop("TORCH_DEVICE_BACKEND_AUTOLOAD", None)
    for name, (options, arguments, fits, seconds, size) in JOBS.items():
        command = [sys.executable, "-m", "aclnn_py", "preflight", "--json", *options.split()]
        command += ["--", sys.executable, str(JOB), *arguments.split()]
        child = subprocess.Popen(command, stdout=subprocess.PIPE)
        (chip,) = json.load(child.stdout)["chips"]
        usage = os.wait4(child.pid, 0)[2]
        if not chip["finished"] or chip["refused"] or chip["not_emulated"] or chip["fits"] != fits:
            sys.exit(f"the verdict is not that {name}: {chip}")
        name += f" ({chip['peak_bytes'] / 2**30:.1f} GiB)"
        group = "Preflight / its allowance"
        emit(Row(group, f"{name}: CPU time", usage.ru_utime + usage.ru_stime, seconds, limit=1))
        emit(Row(group, f"{name}: host memory", usage.ru_maxrss << 10, size, "B", 1))
